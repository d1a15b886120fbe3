// "Test the fit": the rings of the coupon that was downloaded, and what the answers have changed.

import { $, box, help, unfold } from "./dom.js";

export class Coupon {
  constructor(setup, draft, form) {
    Object.assign(this, { draft, form });
    this.blank = Object.fromEntries(setup.answers.map((key) => [key, ""]));
    draft.addRule((changes) => (this.#isOtherPrinter(changes) ? this.#forgotten() : {}));
    draft.listen(() => this.#showFindings());
  }

  get #hasAnswers() {
    return this.draft.differing(this.blank).length > 0;
  }

  /** To name a printer that had no name is not to change it. */
  #isOtherPrinter(changes) {
    const { values } = this.draft;
    const differing = this.draft.differing(changes);
    const isNamed = values["printer.name"] !== "generic" || Object.keys(values.project).length;
    return differing.includes("printer.material") || (isNamed && differing.includes("printer.name"));
  }

  /** No answers are `applied` then, so the studio takes their fit back. */
  #forgotten() {
    const { coupon, calibration } = this.draft.values;
    if (!this.#hasAnswers && !calibration.coupon) return {};
    return { ...this.blank, coupon: { printed: coupon.printed, applied: null } };
  }

  /** `next` is the coupon in a file that was just saved. Answers about another are put away. */
  downloaded(next) {
    const { draft, form } = this;
    const printed = next.sizes;
    if (next.isAnother && this.#hasAnswers)
      form.apply({ ...this.blank, coupon: { printed } }, "A new coupon");
    else draft.set({ coupon: { ...draft.values.coupon, printed } });
  }

  show({ rings, nominals, differing }) {
    const { form, draft } = this;
    form.rows["coupon.ring"].offer(rings);
    for (const key of Object.keys(this.blank).filter((key) => key in nominals))
      form.rows[key].input.placeholder = `drawn as ${nominals[key]}`;
    const links = differing.flatMap((key, index) => [index ? ", " : "", form.link(key)]);
    const since = ["Changed since this coupon: ", ...links, ". To be sure, print a new one."];
    const which = help("These are the rings of the coupon that you downloaded.");
    $("#which-coupon").replaceChildren(
      draft.values.coupon.printed ? which : "",
      links.length ? box("warning", ...since) : "",
    );
  }

  /** They are about the answers that were applied, and are hidden while others are typed. */
  #showFindings() {
    const { applied, findings, warnings = [] } = this.draft.values.coupon;
    const holds = findings && !this.draft.differing({ ...this.blank, ...applied }).length;
    const boxes = holds && [box("note", findings.join("\n")), warnings.map((w) => box("warning", w))];
    $("#calibration").replaceChildren(...(boxes ? boxes.flat() : []));
    if (this.draft.differing(this.blank).some((key) => key !== "coupon.ring"))
      unfold($("[data-place=readings]"));
  }
}
