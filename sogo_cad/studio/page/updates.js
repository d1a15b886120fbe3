// After each change, bring the page up to date: what is quick or matters most comes first.
// The body's data-state says how far that is: busy; shown (verdict and view); ready (estimate);
// idle (small pictures); or refused.

import { notice } from "./dom.js";
import { ask, Refusal, withProgress } from "./server.js";

const TYPING_MS = 120; // so that 12.5 is not first built as 1 and as 12
const REST_MS = 350; // before the estimate, which takes seconds and cannot be broken off
const RETRY_MS = 2000;

const setState = (state) => (document.body.dataset.state = state);

function pause(milliseconds, signal) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds)).then(() =>
    signal.throwIfAborted(),
  );
}

export class Updates {
  #controller = new AbortController();
  #lastGood = null;
  #wasStopped = false;

  /** `page` has draft, form, report, stage, printer, downloads and players. */
  constructor(page) {
    this.page = page;
  }

  /** Whatever was asked for the form's earlier values is given up. */
  async renew(isTyping = false) {
    this.#controller.abort();
    const { signal } = (this.#controller = new AbortController());
    setState("busy");
    this.page.report.markOld();
    try {
      if (isTyping) await pause(TYPING_MS, signal);
      await this.#update(this.page.draft.values, signal);
    } catch (error) {
      if (signal.aborted) return;
      const refusal =
        error instanceof Refusal ? error : new Refusal([{ text: error.message, keys: [] }]);
      await this.#refuse(refusal, signal).catch(() => {});
    }
  }

  async #update(values, signal) {
    const { draft, form, report, stage, printer, downloads, players } = this.page;
    // These come even if the design is refused. If they fail, the update reports the same cause.
    const shapes = this.#drawShapes((player) => player.drawBuiltInShapes(signal)).catch(() => {});
    const { coupon } = await ask("read", { values }, signal);
    if (this.#wasStopped) draft.save();
    this.#wasStopped = false;
    form.showProblems([]);
    notice("refusal");
    printer.showCoupon(coupon);
    const verdict = await withProgress("Making the parts", async () => {
      const verdict = await ask("verdict", { values }, signal);
      report.showVerdict(verdict);
      downloads.wait(false);
      await stage.update(values, signal);
      return verdict;
    });
    this.#lastGood = values;
    setState("shown");
    if (!verdict.ok) report.showFix((await ask("fix", { values }, signal)).changes);
    await shapes;
    await pause(REST_MS, signal);
    report.showEstimate(await ask("estimate", { values }, signal));
    setState("ready");
    if (values["printer.project"]) report.showSetFile(await ask("set_file", { values }, signal));
    for (const player of players) await player.drawLooks(signal);
    await this.#drawShapes((player) => player.drawFiles(signal));
    setState("idle");
  }

  async #drawShapes(draw) {
    if (this.page.stage.renderer) for (const player of this.page.players) await draw(player);
  }

  async #refuse(refusal, signal) {
    const { form, report, stage, downloads } = this.page;
    downloads.wait(true);
    if (refusal.isStopped) {
      if (!this.#wasStopped) notice("refusal", "fail", refusal.message);
      this.#wasStopped = true;
      await pause(RETRY_MS, signal);
      return this.renew();
    }
    const keys = form.showProblems(refusal.problems, this.#lastGood);
    const unplaced = refusal.problems
      .filter((_, index) => !keys[index])
      .map((problem) => problem.text);
    notice("refusal", "fail", ...unplaced);
    report.showRefusal(keys.filter(Boolean));
    try {
      if (this.#lastGood) await stage.update(this.#lastGood, signal); // in another view, perhaps
    } finally {
      if (!signal.aborted) setState("refused");
    }
  }
}
