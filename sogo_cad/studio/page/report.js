// The verdict, the estimate and the fix: in short on the bar, and in full in their panel.

import { $, box, h, help } from "./dom.js";
import { showAtDrops } from "./drop.js";
import { jumpTo } from "./sections.js";

const table = (rows) => h("table", {}, h("tbody", {}, rows));
const pairs = (rows) =>
  table(rows.map(([name, value]) => h("tr", {}, h("th", {}, name), h("td", {}, value))));

export class Report {
  #verdict = null;
  #setFile = null; // the warnings about set.3mf, and the project that they are for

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

  /** These come late. The earlier ones stay meanwhile, or the form would jump with each change. */
  showSetFile({ warnings }) {
    this.#setFile = { warnings, project: this.form.draft.values["printer.project"] };
    this.#showWarnings();
  }

  #showWarnings() {
    const { ok, headline, reason, warnings, atDrops } = this.#verdict;
    const isCurrent = this.#setFile?.project === this.form.draft.values["printer.project"];
    const late = isCurrent ? this.#setFile.warnings : [];
    const boxed = (problem) => box(problem.kind ?? "warning", this.form.withLinks(problem));
    const all = [...warnings, ...late];
    $("#warnings").replaceChildren(...all.map(boxed));
    showAtDrops((name) => [...(atDrops[name] ?? []), ...(name === "project" ? late : [])].map(boxed));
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
