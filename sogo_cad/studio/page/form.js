// The fields on the page: they show the draft, and the reasons why it cannot be built.

import { fieldRow, fileName, unsetName } from "./controls.js";
import { $, bringIntoSight, capitalised, h, isInTextBox, notice, same, unfold } from "./dom.js";

const MAX_LISTED = 8;

export class Form {
  rows = {};

  constructor(setup, draft) {
    Object.assign(this, { setup, draft });
    for (const field of setup.fields) {
      const edit = {
        type: (value) => draft.change({ [field.key]: value }, field.title, { typedIn: field.key }),
        choose: (value) => this.#choose(field, value),
        leave: () => draft.leaveField(),
      };
      this.rows[field.key] = fieldRow(field, edit);
      placeOf(field).append(this.rows[field.key].row);
    }
    draft.listen(() => {
      notice("change");
      this.show();
    });
    // While a reading is typed, a message would push its box about.
    draft.onFit = (step) => isInTextBox() || this.#tellIfMore(step);
    $("#form").addEventListener("keydown", ({ key, target }) => {
      if (key === "Enter" && target.matches("input")) this.#scrollToError();
    });
  }

  #choose(field, value) {
    this.#tellIfMore(this.draft.change({ [field.key]: value }, field.title));
  }

  /** One field that changes speaks for itself. */
  #tellIfMore(step) {
    if (step && this.#changedKeys(step).length > 1) this.tell(step);
  }

  show() {
    for (const [key, { row, show }] of Object.entries(this.rows)) {
      show(this.draft.values[key]);
      row.hidden = !this.#applies(key) && !row.contains(document.activeElement);
      row.classList.remove("changed");
    }
    this.#countChanges();
  }

  /** A folded section says how many of its fields differ from the default. */
  #countChanges() {
    for (const section of document.querySelectorAll("details")) {
      const keys = [...section.querySelectorAll(".field")].map((row) => row.dataset.key);
      const changed = keys.filter((key) => !same(this.draft.values[key], this.setup.defaults[key]));
      if (changed.length) section.firstElementChild.dataset.changed = changed.length;
      else delete section.firstElementChild.dataset.changed;
    }
  }

  /** A field that has a say in what is built is never hidden. */
  #applies(key) {
    const { values } = this.draft;
    const [section, name] = key.split(".");
    const source = values[`${section}.source`];
    if (source !== undefined && name === "text") return source === "text:";
    if (values[key].length) return true;
    const isNamed = this.setup.shapes.includes(source);
    if (name === "accent") return !isNamed || values[`${section}.fit`] === "relief";
    if (name === "view") return values[`${section}.fit`] !== "solid";
    if (key === "coupon.sheet") return false;
    if (name === "object") return source.includes("/");
    return (
      this.rows[key].field.kind !== "file" || Boolean(this.rows[key].row.querySelector(".drop"))
    );
  }

  /** Change fields for the user, and say which. */
  apply(changes, label) {
    const step = this.draft.change(changes, label);
    if (step) this.tell(step);
    else notice("change", "", `${label}: the fields have these values already.`);
  }

  /** As `apply`, for files that were dropped at the time `since`. A later choice stands. */
  applyLate(changes, label, since, isSilent = false) {
    if (this.draft.isOverruled(changes, since)) {
      const use = () => {
        notice("late");
        this.apply(changes, label);
      };
      const button = h("button", { onclick: use }, label);
      notice("late", "warning", "What you chose while the file was being read stays. ", button);
      return false;
    }
    const step = this.draft.change(changes, label, { since });
    if (!step) this.apply({}, label);
    else if (!isSilent) this.tell(step);
    return true;
  }

  /** How some values differ from the defaults, in a line. */
  summary(values) {
    const keys = this.#changedKeys({ before: this.setup.defaults, after: values });
    const said = keys.map((key) => `${this.rows[key].field.title} ${this.#inWords(key, values[key])}`);
    const more = said.length > MAX_LISTED ? `; and ${said.length - MAX_LISTED} more` : "";
    return said.slice(0, MAX_LISTED).join("; ") + more || "The default set";
  }

  tell(step, prefix = "") {
    const keys = this.#changedKeys(step);
    for (const key of keys) this.rows[key].row.classList.add("changed");
    notice("change", "", h("b", {}, `${prefix}${step.label}. `), this.describe(step));
  }

  #changedKeys({ before, after }) {
    return Object.keys(this.rows).filter((key) => key in after && !same(before[key], after[key]));
  }

  /** Each changed field as a link to it, with its old and its new value. */
  describe(step) {
    const keys = this.#changedKeys(step).filter((key) => !key.endsWith(".sha256"));
    const list = h("span");
    const fill = (count) => {
      const entries = keys
        .slice(0, count)
        .flatMap((key, index) => [
          index ? "; " : "",
          this.link(key),
          this.#changeInWords(key, step),
        ]);
      const more = h(
        "button",
        { className: "link", onclick: () => fill(keys.length) },
        `${keys.length - count} more`,
      );
      list.replaceChildren(...entries, ...(count < keys.length ? ["; and ", more] : []));
    };
    fill(MAX_LISTED);
    return list;
  }

  #changeInWords(key, { before, after }) {
    const [old, now] = [before[key], after[key]].map((value) => this.#inWords(key, value));
    return old === now ? " replaced" : ` ${old} → ${now}`; // two files may have one name
  }

  #inWords(key, value) {
    const { kind, unit, choices } = this.rows[key].field;
    if (!value.length) return unsetName(this.rows[key].field);
    const one = (entry) =>
      choices.find(([choice]) => choice === entry)?.[1] ??
      (["shape", "file", "choices"].includes(kind)
        ? fileName(entry).replace(/^text:$/, "text")
        : entry);
    return [value].flat().map(one).join(", ") + (unit && !value.endsWith(unit) ? ` ${unit}` : "");
  }

  link(key, text = this.rows[key].field.title) {
    return h("button", { className: "link", onclick: () => this.reveal(key) }, text);
  }

  /** A problem's text, with a link for each field that it names but the one it stands beside. */
  withLinks({ text, parts = [[text]] }, ownKey = "") {
    return parts.map(([part, key]) => (key && key !== ownKey ? this.link(key, part) : part));
  }

  reveal(key) {
    const { row, input } = this.rows[key];
    unfold(row);
    input.focus({ preventScroll: true });
    row.scrollIntoView({ block: "center" });
  }

  /**
   * Put each problem beside one of the fields that it names: the first to have changed since the
   * design last worked. Returns the key of each, or undefined where it names no field.
   */
  showProblems(problems) {
    const suspects = Object.keys(this.draft.good);
    const places = problems.map(({ keys }) => {
      const named = keys.filter((key) => this.rows[key] && !this.rows[key].row.hidden);
      return suspects.find((key) => named.includes(key)) ?? named[0];
    });
    this.draft.blame(places.filter(Boolean));
    for (const [key, { row, error, showError }] of Object.entries(this.rows)) {
      const own = problems.filter((_, index) => places[index] === key);
      const text = own.map((problem) => problem.text).join("\n");
      // While the user types elsewhere, the box must stay where it is.
      const isNear = row.closest("[data-step]").contains(document.activeElement);
      const isNew = text !== error.textContent;
      const isWanted = isInTextBox() ? isNew && row.contains(document.activeElement) : isNew || isNear;
      if (isNew)
        showError(...own.flatMap((problem, n) => [n ? "\n" : "", ...this.withLinks(problem, key)]));
      if (text) unfold(row);
      if (text && isWanted) this.#scrollToError(error);
    }
    return places;
  }

  #scrollToError(error = $(".field > .error:not(:empty)")) {
    if (!error) return;
    error.parentElement.scrollIntoView({ block: "nearest" });
    bringIntoSight(error);
  }
}

function placeOf(field) {
  let place = $(`[data-place="${field.place}"]`);
  if (!place) {
    place = h("div", { "data-place": field.place });
    const title = capitalised(field.place.replace("more-", ""));
    $("#more").append(h("details", {}, h("summary", {}, title), place));
  }
  return place;
}
