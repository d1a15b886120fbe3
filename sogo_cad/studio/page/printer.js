// "Your printer": a saved project, the coupon's results, and sliced files.

import { fieldRow } from "./controls.js";
import { $, box, capitalised, h, help, same, unfold } from "./dom.js";
import { dropZone } from "./drop.js";
import { ask, withProgress } from "./server.js";

const RING = "ring";
const OUTDATED = "The design has changed since. This is about the earlier one.";

export class Printer {
  #rows = {}; // the ring, and each reading
  #request = new AbortController();

  constructor(draft, form, stage) {
    Object.assign(this, { draft, form, stage });
    form.rows["printer.project"].row.append(
      dropZone({
        name: "project",
        purpose: "My printer's settings",
        suffixes: [".3mf", ".ini", ".json"],
        text: "Drop a project saved in your slicer",
        hint: "PrusaSlicer, OrcaSlicer or Bambu Studio",
        use: async (drop, names) => {
          const { changes, warnings } = await ask("project", { drop });
          form.apply(changes, `Printer from ${names}`);
          return warnings;
        },
      }),
    );
    $("#verify").append(
      dropZone({
        name: "gcode",
        purpose: "Verifying G-code",
        suffixes: [".gcode", ".bgcode", ".gco", ".g", ".gz", ".3mf", ".ufp"],
        text: "Drop G-code that you sliced",
        hint: "To measure whether its parts will fit",
        use: (drop) => this.#verify(drop),
      }),
    );
    this.rings = h("div", {
      className: "segments",
      role: "group",
      "aria-label": "The coupon's rings",
    });
    const ring = {
      label: "Tightest ring that spins",
      help:
        "Choose or type the number on the tightest ring that spins down by itself. " +
        "If none does, raise “Clearance” by 0.25 mm and print a new coupon.",
    };
    $("#ring-field").append(this.#row(RING, ring));
    this.#rows[RING].error.before(this.rings);
    $("#calibrate").onclick = () => this.#calibrate();
    draft.listen(() => {
      $("#calibration").replaceChildren();
      this.#markVerification();
    });
  }

  #row(key, words) {
    const edit = { type: (text) => this.#enter(key, text), leave: () => {} };
    this.#rows[key] = fieldRow({ key, kind: "words", unit: "mm", ...words }, edit);
    this.#rows[key].show(this.draft.readings[key] ?? "");
    this.#rows[key].input.onchange = () => this.#calibrate(); // on Enter, or on leaving the field
    return this.#rows[key].row;
  }

  #enter(key, text) {
    this.draft.readings[key] = text;
    this.draft.save();
    this.#rows[key].show(text);
    this.#rows[key].showError("");
  }

  /** The last adjustment, unless its fields have changed since. */
  get #adjustment() {
    const { adjustment, values } = this.draft;
    const holds = ([key, value]) => values[key] === value;
    return adjustment && Object.entries(adjustment.after).every(holds) ? adjustment : null;
  }

  /** A new coupon is made from the adjusted design, and the last answer was about the old one. */
  startTest() {
    this.draft.adjustment = null;
    this.#enter(RING, "");
    this.#showRings();
  }

  /** Those of the printed coupon, although the adjusted design would have other ones. */
  #showRings() {
    const rings = this.#adjustment?.rings ?? this.coupon?.rings ?? [];
    const choose = (ring) => {
      this.#enter(RING, ring);
      this.#calibrate();
    };
    if (this.rings.textContent !== rings.join(""))
      this.rings.replaceChildren(
        ...rings.map((ring) => h("button", { onclick: () => choose(ring) }, ring)),
      );
    for (const button of this.rings.children)
      button.setAttribute("aria-pressed", button.textContent === this.#adjustment?.ring);
  }

  showCoupon(coupon) {
    const hasSameRows = same(coupon.rows, this.coupon?.rows);
    this.coupon = coupon;
    this.#showRings();
    if (hasSameRows) return;
    this.#rows = { [RING]: this.#rows[RING] };
    const words = ({ name, nominal, how }) => ({
      label: capitalised(name),
      help: `${how}. Drawn as ${nominal} mm.`,
    });
    $("#readings").replaceChildren(
      help("Optional. Fill in what you can measure."),
      ...coupon.rows.map((row) => this.#row(row.name, words(row))),
    );
    if (coupon.rows.some(({ name }) => this.draft.readings[name])) unfold($("#readings"));
  }

  /** A corrected answer is about the same coupon, so it starts from the design before the last. */
  async #calibrate() {
    this.#request.abort();
    const { signal } = (this.#request = new AbortController());
    const { values, readings } = this.draft;
    const { before, rings } = this.#adjustment ?? { before: {}, rings: this.coupon?.rings };
    const [printed, ring] = [{ ...values, ...before }, readings[RING]];
    try {
      const result = await withProgress("Working out the fit", () =>
        ask("calibrate", { values: printed, typed: readings }, signal),
      );
      if (!same(values, this.draft.values)) return this.#calibrate();
      const after = { ...before, ...result.changes };
      const earlier = Object.fromEntries(Object.keys(after).map((key) => [key, printed[key]]));
      this.draft.adjustment = { before: earlier, after, rings, ring };
      this.draft.save();
      if (Object.keys(result.changes).length) this.stage.choose("Cut");
      this.form.apply(after, "Adjust the fit");
      this.#showRings();
      this.#showProblems([]);
      $("#calibration").replaceChildren(
        box("note", result.findings.map((line) => line.replace(/ {2,}/g, " ").trim()).join("\n")),
        ...result.warnings.map((text) => box("warning", text)),
      );
      if (!$("#readings").contains(document.activeElement))
        $("#calibration").scrollIntoView({ block: "nearest" });
    } catch (refusal) {
      if (!signal.aborted)
        this.#showProblems(refusal.problems ?? [{ text: refusal.message, keys: [] }]);
    }
  }

  #showProblems(problems) {
    for (const [key, { row, showError }] of Object.entries(this.#rows)) {
      const text = problems.find(({ keys }) => keys[0] === key)?.text ?? "";
      showError(text);
      if (text) unfold(row);
    }
    const others = problems.filter(({ keys }) => !this.#rows[keys[0]]);
    $("#calibration").replaceChildren(...others.map(({ text }) => box("fail", text)));
  }

  async #verify(drop) {
    const { values } = this.draft;
    $("#verification").replaceChildren();
    const result = await ask("verify", { drop, values });
    this.verified = { values, note: box("warning", OUTDATED) };
    const headline = box(result.ok ? "pass" : "fail", h("b", {}, result.verdict));
    $("#verification").replaceChildren(
      this.verified.note,
      headline,
      ...result.findings.map((text) => box("fail", text)),
      ...result.warnings.map((text) => box("warning", text)),
      ...result.plates.map(help),
      result.picture
        ? h("img", { src: result.picture, alt: "One layer of a token on its pole" })
        : "",
    );
    this.#markVerification();
    headline.scrollIntoView({ block: "center" });
  }

  #markVerification() {
    if (this.verified) this.verified.note.hidden = same(this.verified.values, this.draft.values);
  }
}
