// Puts the page together.

import { $, capitalised, h, notice } from "./dom.js";
import { Downloads } from "./downloads.js";
import { Draft } from "./draft.js";
import { clearDropErrors, dropZone } from "./drop.js";
import { Form } from "./form.js";
import { Printer } from "./printer.js";
import { Report } from "./report.js";
import { addSectionButtons } from "./sections.js";
import { ask } from "./server.js";
import { Stage } from "./stage.js";
import { Player } from "./tokens.js";
import { Updates } from "./updates.js";

const RESTORED = "This is the design as you left it. “Start again” goes back to the starting one.";
const HAS_EARLIER =
  "The studio was started with another design. “Undo” brings back the one you last worked on.";

const setup = await ask("start");
const draft = new Draft(setup);
const form = new Form(setup, draft);
const stage = new Stage(setup, () => updates.renew());
const page = {
  draft,
  form,
  stage,
  players: ["player1", "player2"].map((player) => new Player(player, setup, draft, form, stage)),
  printer: new Printer(draft, form, stage),
  report: new Report(form),
  downloads: new Downloads(draft, () => page.printer.startTest()),
};
const updates = new Updates(page);

const presets = Object.entries(setup.presets).map(([name, changes]) => {
  const onclick = () => form.apply(changes, `Preset ${name}`);
  const size = h(
    "small",
    {},
    `${changes["tokens.height"]} mm tokens\n${changes["thread.diameter"]} mm poles`,
  );
  return {
    changes,
    button: $("#presets").appendChild(h("button", { onclick }, capitalised(name), size)),
  };
});

$("#open").append(
  dropZone({
    name: "design",
    purpose: "Opening a design",
    text: "Open an earlier design",
    hint: "Its zip, or a sogo.toml",
    suffixes: [".zip", ".toml", ".json"],
    anyFile: true, // a sogo.toml is chosen together with its models
    use: async (drop, names) => {
      const sent = { drop, values: draft.values, shapes: Object.keys(draft.shapes) };
      form.apply((await ask("open", sent)).changes, `Open ${names}`);
    },
  }),
);
form.rows["case.font"].row.append(
  dropZone({
    name: "font",
    purpose: "The name on the case",
    text: "Drop a font",
    suffixes: [".ttf", ".otf"],
    use: async (drop, names) =>
      draft.change((await ask("font", { drop, values: draft.values })).changes, `Use ${names}`),
  }),
);
form.rows["case.logo"].row.append(
  dropZone({
    name: "logo",
    purpose: "The case's logo",
    text: "Drop a logo",
    suffixes: [".svg", ".png", ".jpg", ".jpeg", ".webp", ".heic", ".heif", ".avif"],
    use: async (drop, names) =>
      draft.change((await ask("logo", { drop, values: draft.values })).changes, `Use ${names}`),
  }),
);

function undo() {
  const step = draft.undo();
  if (step) form.tell(step, "Undone: ");
}

function redo() {
  const step = draft.redo();
  if (step) form.tell(step, "Redone: ");
}

$("#undo").onclick = undo;
$("#redo").onclick = redo;
$("#reset").onclick = () => form.apply(draft.start, "Start again");

const isInTextBox = () => document.activeElement.matches("input[type=text], textarea");

addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || isInTextBox()) return;
  event.preventDefault();
  if (key === "z" && !event.shiftKey) undo();
  else redo();
});

function showButtons() {
  for (const [id, steps] of [
    ["#undo", draft.done],
    ["#redo", draft.undone],
  ]) {
    Object.assign($(id), { disabled: !steps.length, title: steps.at(-1)?.label ?? "" });
  }
  for (const { changes, button } of presets) {
    button.setAttribute(
      "aria-pressed",
      Object.entries(changes).every(([key, value]) => draft.values[key] === value),
    );
  }
}

/** Turn to the view in which a change to one field can be seen. */
function follow(key) {
  const { place } = form.rows[key]?.field ?? {};
  if (place === "case") stage.choose("Case");
  if (place === "card")
    stage.choose("Card", key === "rules.languages" ? draft.values[key].at(-1) : undefined);
  if (place?.startsWith("player") && ["Case", "Card"].includes(stage.view)) stage.choose("Tokens");
}

draft.listen((keys) => {
  if (keys.length === 1) follow(keys[0]);
  clearDropErrors();
  showButtons();
  updates.renew(isInTextBox());
});

addSectionButtons();
form.show();
for (const player of page.players) player.show();
showButtons();
if (draft.isRestored) notice("change", "", RESTORED);
if (draft.hasEarlier) notice("change", "", HAS_EARLIER);
updates.renew();
