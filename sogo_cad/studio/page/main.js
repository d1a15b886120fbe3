// Puts the page together.

import { Coupon } from "./coupon.js";
import { $, capitalised, h, isInTextBox, notice } from "./dom.js";
import { Downloads } from "./downloads.js";
import { Draft } from "./draft.js";
import { clearDropErrors, dropZone } from "./drop.js";
import { Form } from "./form.js";
import { Printer } from "./printer.js";
import { Report } from "./report.js";
import { Saved } from "./saved.js";
import { addSectionButtons } from "./sections.js";
import { ask } from "./server.js";
import { Stage } from "./stage.js";
import { Player, PLAYERS } from "./tokens.js";
import { Updates } from "./updates.js";

const setup = await ask("start");
const draft = new Draft(setup.start);
const form = new Form(setup, draft);
const stage = new Stage(setup, () => updates.renew());
const coupon = new Coupon(setup, draft, form);
const page = {
  draft,
  form,
  stage,
  coupon,
  saved: new Saved(setup, draft, form),
  players: PLAYERS.map((player) => new Player(player, setup, draft, form, stage)),
  printer: new Printer(setup, draft, form),
  report: new Report(form),
  downloads: new Downloads(draft, coupon),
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
    use: async (drop, names, since) => {
      const { changes, leftOut } = await ask("open", { drop, values: draft.values });
      form.applyLate(changes, `Open ${names}`, since);
      tellLeftOut(leftOut);
    },
  }),
);
const FONTS = [".ttf", ".otf", ".ttc"];
const PICTURES = [".svg", ".png", ".jpg", ".jpeg", ".webp", ".heic", ".heif", ".avif"];
for (const [key, name, purpose, suffixes] of [
  ["case.font", "font", "The name on the case", FONTS],
  ["rules.font", "card-font", "The card's title and owner", FONTS],
  ["case.logo", "logo", "The case's logo", PICTURES],
]) {
  const kind = key.split(".")[1];
  const use = async (drop, names, since) => {
    const { changes, notes } = await ask(kind, { drop, key, values: draft.values });
    return form.applyLate(changes, `Use ${names}`, since, true) && { notes };
  };
  form.rows[key].row.append(dropZone({ name, purpose, text: `Drop a ${kind}`, suffixes, use }));
}

function tellLeftOut(causes) {
  notice("left-out", "warning", ...causes.map((cause) => `Left out: ${cause}\n`));
}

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
$("#reset").onclick = () => {
  notice("late");
  form.apply(draft.start, "Start again");
};

// Also in a text box: its own history would be a second one, whose every move is a new step here.
addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !["z", "y"].includes(key)) return;
  event.preventDefault();
  if (key === "z" && !event.shiftKey) undo();
  else redo();
});
addEventListener("beforeinput", (event) => {
  const move = { historyUndo: undo, historyRedo: redo }[event.inputType]; // from a menu
  if (move) event.preventDefault();
  move?.();
});
addEventListener("focusout", showButtons);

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
  const { place } = form.rows[key].field;
  if (place === "ring") stage.choose("Cut");
  if (place === "case") stage.choose("Case");
  if (place === "card")
    stage.choose("Card", key === "rules.languages" ? draft.values[key].at(-1) : undefined);
  if (place.startsWith("player") && ["Case", "Card"].includes(stage.view)) stage.choose("Tokens");
}

draft.listen((keys) => {
  const fields = keys.filter((key) => key in form.rows);
  if (fields.length === 1) follow(fields[0]);
  clearDropErrors();
  tellLeftOut([]);
  showButtons();
  updates.renew(isInTextBox());
});

addSectionButtons();
await page.saved.restore();
if (draft.holds(setup.start)) tellLeftOut(setup.leftOut);
