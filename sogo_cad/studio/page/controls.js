// The input for each kind of field. Numbers are plain text boxes: nothing here reads, rounds or
// rewrites what is typed.

import { h, help } from "./dom.js";

const UNSET = "automatic";
const SLIDE_PIXELS = 10;

/** What it means that a field is empty. */
export function unsetName({ kind, optional }) {
  if (kind === "switch") return "off";
  if (["color", "file", "ring"].includes(kind)) return "none";
  return optional ? UNSET : "empty";
}

export const fileName = (id) => id.slice(id.indexOf("/") + 1);

/** "#rrggbb" for any CSS colour, or null. */
export function hexOf(text) {
  const color = text.replaceAll(" ", "").replace(/^([0-9a-f]{6})$/i, "#$1");
  const context = (hexOf.context ??= h("canvas").getContext("2d"));
  context.fillStyle = "transparent";
  context.fillStyle = color;
  return context.fillStyle.startsWith("#") ? context.fillStyle : null;
}

function textBox(field, edit) {
  const isLong = field.key === "case.text";
  const input = isLong ? h("textarea", { rows: 2 }) : h("input", { type: "text" });
  Object.assign(input, {
    autocomplete: "off",
    spellcheck: false,
    oninput: () => edit.type(input.value),
  });
  if (field.kind === "text") input.dir = "auto";
  if (field.optional) input.placeholder = unsetName(field);
  if (field.limits?.[0] >= 0) input.inputMode = "decimal"; // that keypad has no minus
  const show = (value) => {
    if (input.value !== value) input.value = value;
  };
  return {
    input,
    parts: [input, field.unit && h("span", { className: "unit" }, field.unit)],
    show,
  };
}

function numberBox(field, edit) {
  const text = textBox(field, edit);
  if (field.place !== "board") return text;
  const [min, max] = field.limits;
  const { step } = field;
  const slider = h("input", { type: "range", min, max, step, tabIndex: -1, "aria-hidden": true });
  let shown = "";
  followUnlessScrolling(slider, edit, () => shown);
  const show = (value) => {
    text.show((shown = value));
    const number = parseFloat(value.replace(",", "."));
    if (!Number.isNaN(number)) slider.value = number;
  };
  return { ...text, below: slider, show };
}

/**
 * A browser moves a slider as soon as a finger lands on it, even if the finger goes on to scroll.
 * So a touch counts only once it has moved sideways. A tap may be meant to stop a scroll.
 */
function followUnlessScrolling(slider, edit, shown) {
  let touch = null;
  slider.onpointerdown = ({ pointerType, x, y }) => {
    touch = pointerType === "mouse" ? null : { x, y, value: slider.value, text: shown() };
  };
  slider.onpointermove = ({ x, y }) => {
    if (!touch) return;
    touch.slides ||= Math.abs(x - touch.x) > Math.max(Math.abs(y - touch.y), SLIDE_PIXELS);
  };
  slider.onpointercancel = () => {
    if (!touch?.slides) return;
    touch.slides = false; // the browser took it for a scroll after all
    edit.type(touch.text);
  };
  slider.oninput = () => {
    if (touch && !touch.slides) slider.value = touch.value;
    else edit.type(slider.value);
  };
  slider.onchange = edit.leave;
}

function colorBox(field, edit) {
  const text = textBox(field, edit);
  const picker = h("input", { type: "color", "aria-label": `Pick: ${field.title}` });
  picker.oninput = () => edit.type(picker.value);
  const show = (value) => {
    text.show(value);
    picker.value = hexOf(value) ?? "#808080";
    picker.classList.toggle("unset", !hexOf(value));
  };
  return { input: text.input, parts: [picker, text.input], show };
}

function menu(field, edit) {
  const named = field.choices.filter(([value]) => value !== "auto"); // which is the same as unset
  const choices = field.optional ? [["", `(${UNSET})`], ...named] : named;
  const input = h(
    "select",
    {},
    choices.map(([value, name]) => h("option", { value }, name)),
  );
  input.onchange = () => edit.choose(input.value);
  const unknown = h("option"); // a file may have any value, which its error is then about
  const show = (given) => {
    const value = given === "auto" ? "" : given;
    if (choices.some(([known]) => known === value)) unknown.remove();
    else input.append(Object.assign(unknown, { value, textContent: value }));
    input.value = value;
  };
  return { input, parts: [input], show };
}

/** A button for each ring that `offer` names, so that no other can be chosen. */
function ringButtons(field, edit) {
  const input = buttonGroup("segments", field.label);
  let [rings, chosen] = [[], ""];
  const show = (value) => {
    chosen = value;
    const isChosen = (ring) => parseFloat(ring) === parseFloat(chosen.replace(",", "."));
    const all = !chosen || rings.some(isChosen) ? rings : [...rings, chosen];
    const button = (ring) =>
      h("button", { onclick: () => edit.choose(ring === chosen || isChosen(ring) ? "" : ring) }, ring);
    if (input.textContent !== all.join("")) input.replaceChildren(...all.map(button));
    for (const each of input.children) each.setAttribute("aria-pressed", isChosen(each.textContent));
  };
  const offer = (marks) => {
    rings = marks;
    show(chosen);
  };
  return { input, parts: [], below: input, show, offer, isWide: true };
}

const buttonGroup = (className, label) =>
  h("div", { className, role: "group", "aria-label": label, tabIndex: -1 });

function tickBoxes(field, edit) {
  const input = buttonGroup("options", field.label);
  const boxes = new Map();
  let ticked = [];
  const add = (value, name) => {
    const box = h("input", { type: "checkbox" });
    box.onchange = () =>
      edit.choose(box.checked ? [...ticked, value] : ticked.filter((v) => v !== value));
    boxes.set(value, box);
    input.append(h("label", {}, box, ` ${name}`));
  };
  for (const [value, name] of field.choices) add(value, name);
  const show = (values) => {
    ticked = values;
    for (const value of values) if (!boxes.has(value)) add(value, fileName(value));
    for (const [value, box] of boxes) box.checked = values.includes(value);
  };
  return { input, parts: [input], show, isWide: true };
}

function tickBox(field, edit) {
  const input = h("input", {
    type: "checkbox",
    onchange: () => edit.choose(input.checked ? "on" : ""),
  });
  return { input, parts: [input], show: (value) => (input.checked = Boolean(value)) };
}

/** A file is dropped or removed. Its name cannot be typed. */
function fileLine(field, edit) {
  const name = h("span", { className: "file" });
  const remove = h(
    "button",
    { "aria-label": `Remove: ${field.title}`, onclick: () => edit.choose("") },
    "Remove",
  );
  const show = (value) => {
    name.textContent = field.key.endsWith(".sha256") ? `${value.slice(0, 12)}…` : fileName(value);
    remove.hidden = !value;
  };
  return { input: h("span"), parts: [name, remove], show, isWide: true };
}

function shapeTiles(field) {
  const input = buttonGroup("tiles", field.title);
  return { input, parts: [], below: input, show: () => {}, isWide: true };
}

const KINDS = {
  number: numberBox,
  words: textBox,
  text: textBox,
  color: colorBox,
  choice: menu,
  choices: tickBoxes,
  switch: tickBox,
  file: fileLine,
  shape: shapeTiles,
  ring: ringButtons,
};

/** A field with its label, its help and a place for its error. `edit` has type, choose and leave. */
export function fieldRow(field, edit) {
  const { input, parts, below, show, offer, isWide } = KINDS[field.kind](field, edit);
  const id = field.key;
  const error = h("p", { className: "error", id: `${id}-error`, "aria-live": "polite" });
  const range = field.limits && ` (${field.limits.join(" to ")}${field.unit && ` ${field.unit}`})`;
  const hint = Object.assign(help(field.help + (range || "")), { id: `${id}-help` });
  const wide =
    isWide || ["case.text", "rules.title", "rules.owner", "printer.name"].includes(field.key);
  const row = h(
    "div",
    { className: wide ? "field wide" : "field", "data-key": field.key },
    h("label", { htmlFor: id }, field.label),
    h("div", { className: "control" }, parts),
    below,
    error,
    hint,
  );
  input.id = id;
  input.setAttribute("aria-describedby", `${error.id} ${hint.id}`);
  row.addEventListener("focusout", edit.leave);
  const showError = (...content) => {
    error.replaceChildren(...content.filter(Boolean));
    input.setAttribute("aria-invalid", Boolean(error.textContent));
  };
  return { field, row, input, error, show, offer, showError };
}
