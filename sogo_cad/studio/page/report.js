// The verdict, the estimate and the fix: in short on the bar, and in full in their panel.

import { $, box, h, help } from "./dom.js";
import { showAtDrops } from "./drop.js";
import { jumpTo } from "./sections.js";

// The drop zones whose warnings come after the verdict, and the fields that those are about.
const LATE = { project: ["printer.project"], logo: ["case.logo", "case.text", "case.font"] };

const table = (rows) => h("table", {}, h("tbody", {}, rows));
const pairs = (rows) =>
  table(rows.map(([name, value]) => h("tr", {}, h("th", {}, name), h("td", {}, value))));

export class Report {
  #verdict = null;
  #late = { found: {}, values: {} };

  constructor(form) {
    this.form = form;
  }

  /** What is shown is of an earlier design, until the answers come. */
  markOld() {
    for (const id of ["#verdict", "#cost", "#estimate"]) $(id).classList.add("old");
    $("#fix").hidden = true;
    $("#suggestion")?.remove();
  }

  #headline(text, kind, onclick) {
    Object.assign($("#verdict"), { textContent: text, className: `link ${kind}`, onclick });
  }

  showVerdict(verdict) {
    const kind = verdict.ok ? "pass" : "fail";
    this.#verdict = verdict;
    $("#outdated").hidden = true;
    const checks = verdict.checks.map((check) =>
      h(
        "tr",
        { className: check.ok ? "pass" : "fail", title: check.margin },
        [check.ok ? "✓" : "✗", check.title, check.chance].map((text) => h("td", {}, text)),
      ),
    );
    const failures = verdict.failures.flatMap((fault) => ["\n", ...this.form.withLinks(fault)]);
    const figures = h(
      "details",
      { open: Boolean($("#findings details")?.open) },
      h("summary", {}, `The ${checks.length} checks`),
      help(`${verdict.chance} Beside each check is the share of sets that pass it.`),
      table(checks),
      help(verdict.caveat),
    );
    $("#findings").replaceChildren(
      box(kind, h("b", {}, `${verdict.headline}. `), verdict.ok ? verdict.reason : failures),
      h("div", { id: "warnings" }),
      figures,
    );
    this.#showWarnings();
    $("#sizes").replaceChildren(pairs(verdict.sizes));
  }

  get hasLateWarnings() {
    return Object.values(LATE).some((keys) => keys.some((key) => this.form.draft.values[key]));
  }

  /** They stay until the next come or their file changes, so that the form does not jump. */
  showLateWarnings(found) {
    this.#late = { found, values: this.form.draft.values };
    this.#showWarnings();
  }

  #lateAt(zone) {
    const isCurrent = (key) => this.#late.values[key] === this.form.draft.values[key];
    return LATE[zone]?.every(isCurrent) ? (this.#late.found[zone] ?? []) : [];
  }

  #showWarnings() {
    const { ok, headline, reason, warnings, atDrops } = this.#verdict;
    const boxed = (problem) => box(problem.kind ?? "warning", this.form.withLinks(problem));
    const all = [...warnings, ...Object.keys(LATE).flatMap((zone) => this.#lateAt(zone))];
    $("#warnings").replaceChildren(...all.map(boxed));
    showAtDrops((name) => [...(atDrops[name] ?? []), ...this.#lateAt(name)].map(boxed));
    const count = all.length ? `, with ${all.length} warning${all.length > 1 ? "s" : ""}` : "";
    const text = ok ? headline + count : `${headline}. ${reason}`;
    this.#headline(text, ok ? "pass" : "fail", () => jumpTo($("#report")));
  }

  /** `keys` are the fields that have an error beside them. */
  showRefusal(keys) {
    const titles = [...new Set(keys)].map((key) => this.form.rows[key].field.title);
    const more = titles.length > 1 ? ` and ${titles.length - 1} more` : "";
    const text = titles.length ? `Cannot be built: see “${titles[0]}”${more}` : "Cannot be built";
    this.#headline(text, "fail", () => keys.length && this.form.reveal(keys[0]));
    $("#cost").textContent = "";
    $("#outdated").hidden = !$("#findings").childElementCount;
  }

  showFix(changes) {
    if (!changes) return;
    const step = { before: this.form.draft.values, after: changes };
    const suggestion = box("note", h("b", {}, "The fix: "), this.form.describe(step));
    $("#findings").firstChild.after(Object.assign(suggestion, { id: "suggestion" }));
    Object.assign($("#fix"), {
      hidden: false,
      onclick: () => this.form.apply(changes, "Apply the fix"),
    });
  }

  showEstimate({ total, plates, assumption }) {
    Object.assign($("#cost"), { textContent: `about ${total}`, className: "" });
    $("#estimate").className = "";
    $("#estimate").replaceChildren(pairs([...plates, ["The set", total]]), help(assumption));
  }
}
