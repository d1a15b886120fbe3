// After each change, bring the page up to date: what is quick or matters most comes first.
// The body's data-state says how far that is: busy; shown (verdict and view); ready (estimate);
// idle (small pictures); or refused.

import { $, notice } from "./dom.js";
import { ask, Refusal, withProgress } from "./server.js";

const TYPING_MS = 120; // so that 12.5 is not first built as 1 and as 12
const REST_MS = 350; // before the estimate, which takes seconds and cannot be broken off
const RETRY_MS = 2000;
const NO_PICTURE = "The picture and the checks come once the design can be built.";

const setState = (state) => (document.body.dataset.state = state);

function pause(milliseconds, signal) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds)).then(() =>
    signal.throwIfAborted(),
  );
}

export class Updates {
  #controller = new AbortController();
  #wasStopped = false;
  #wasRead = false; // whether the last values got that far
  #hasVerdict = false;

  /** `page` has draft, saved, form, report, stage, coupon, downloads and players. */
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
      await this.#update(signal);
    } catch (error) {
      if (signal.aborted) return;
      const refusal =
        error instanceof Refusal ? error : new Refusal([{ text: error.message, keys: [] }]);
      await this.#refuse(refusal, signal).catch(() => {});
    }
  }

  async #update(signal) {
    const { draft, saved, report, stage, coupon, downloads, players } = this.page;
    // These come even if the design is refused. If they fail, the update reports the same cause.
    const shapes = this.#drawShapes((player) => player.drawBuiltInShapes(signal)).catch(() => {});
    const { values, coupon: printed } = await draft.read(signal).catch((error) => {
      if (!signal.aborted) this.#wasRead = false;
      throw error;
    });
    saved.save(); // what was changed while the studio was stopped
    this.#wasStopped = false;
    coupon.show(printed);
    if (!this.#wasRead) this.#clearProblems(); // any others stay until the parts are made
    this.#wasRead = true;
    const verdict = await withProgress("Making the parts", async () => {
      const verdict = await ask("verdict", { values }, signal);
      this.#clearProblems();
      report.showVerdict(verdict);
      this.#hasVerdict = true;
      downloads.wait(false);
      await stage.update(values, signal);
      return verdict;
    });
    signal.throwIfAborted();
    draft.good = {};
    setState("shown");
    if (!verdict.ok) report.showFix((await ask("fix", { values }, signal)).changes);
    await shapes;
    await pause(REST_MS, signal);
    report.showEstimate(await ask("estimate", { values }, signal));
    setState("ready");
    if (report.hasLateWarnings) report.showLateWarnings(await ask("warnings", { values }, signal));
    for (const player of players) await player.drawLooks(signal);
    await this.#drawShapes((player) => player.drawFiles(signal));
    setState("idle");
  }

  #clearProblems() {
    this.page.form.showProblems([]);
    notice("refusal");
  }

  async #drawShapes(draw) {
    if (this.page.stage.renderer) for (const player of this.page.players) await draw(player);
  }

  async #refuse(refusal, signal) {
    const { draft, saved, form, report, stage, downloads } = this.page;
    downloads.wait(true);
    if (refusal.isStopped) {
      if (!this.#wasStopped) notice("refusal", "fail", refusal.message);
      this.#wasStopped = true;
      await pause(RETRY_MS, signal);
      return this.renew();
    }
    saved.save();
    const keys = form.showProblems(refusal.problems);
    const unplaced = refusal.problems
      .filter((_, index) => !keys[index])
      .map((problem) => problem.text);
    notice("refusal", "fail", ...unplaced);
    report.showRefusal(keys.filter(Boolean));
    const values = { ...draft.values, ...draft.good }; // of the last design that worked
    try {
      if (!this.#hasVerdict) {
        $("#caption").textContent = NO_PICTURE;
        this.page.coupon.show((await ask("read", { values }, signal)).coupon);
        report.showVerdict(await ask("verdict", { values }, signal));
        report.showRefusal(keys.filter(Boolean));
        this.#hasVerdict = true;
      }
      await stage.update(values, signal); // in another view, perhaps
    } finally {
      if (!signal.aborted) setState("refused");
    }
  }
}
