// The page's one document: what the fields hold, as typed, and the facts that go with them.
// Undo, "Start again", a reload and the downloads all work on `values`, and on nothing else.

import { same } from "./dom.js";
import { ask } from "./server.js";

const MAX_STEPS = 200;

const pick = (values, keys) => Object.fromEntries(keys.map((key) => [key, values[key]]));

export class Draft {
  values = {};
  done = []; // steps, each with its `label` and the `values` that it brings back
  undone = [];
  good = {}; // the values in which the last design that worked differs, the first to change first
  #listeners = [];
  #rules = [];
  #chosenAt = {}; // when the user last decided on each key
  #open = {}; // the newest `step` while it can still grow, and the field `typedIn` for it

  constructor(start) {
    this.start = start;
  }

  /** `listener` gets the changed keys. */
  listen(listener) {
    this.#listeners.push(listener);
  }

  /** `rule` gets each change before it is made, and gives what else must change in that step. */
  addRule(rule) {
    this.#rules.push(rule);
  }

  /** Go on with saved work. Another release may have saved other keys. */
  load({ values = this.start, done = [], undone = [], good = {} }) {
    const keys = Object.keys(this.start);
    Object.assign(this, { done, undone, good, values: pick({ ...this.start, ...values }, keys) });
    this.#open = {};
    this.#choose(keys);
    for (const listener of this.#listeners) listener(keys);
  }

  /** The keys that `changes` would change. */
  differing(changes) {
    return Object.keys(changes).filter(
      (key) => key in this.start && !same(changes[key], this.values[key]),
    );
  }

  /** Whether some earlier `values` still give the same files. A download only notes its coupon. */
  holds(values) {
    return this.differing(values).every((key) => key === "coupon");
  }

  /** Whether `changes`, asked for at the time `since`, go against what was chosen later. */
  isOverruled(changes, since) {
    return this.differing(changes).some((key) => this.#chosenAt[key] > since);
  }

  #choose(keys, at = performance.now()) {
    for (const key of keys) this.#chosenAt[key] = at;
  }

  /**
   * One step to undo. Returns its label with the values `before` and `after`, or null if nothing
   * changes. All that is typed into a field before it is left makes one step.
   */
  change(asked, label, { typedIn, since } = {}) {
    const changes = Object.assign({}, ...this.#rules.map((rule) => rule(asked)), asked);
    this.#choose(Object.keys(asked), since);
    if (!this.differing(changes).length) return null;
    if (!typedIn || typedIn !== this.#open.typedIn) {
      this.leaveField();
      this.#open = { step: { label, values: {} }, typedIn };
      [this.done, this.undone] = [[...this.done.slice(1 - MAX_STEPS), this.#open.step], []];
    }
    return this.#amend(changes);
  }

  /** Typing that ends where it began is no step. */
  leaveField() {
    const { step, typedIn } = this.#open;
    this.#open.typedIn = undefined;
    if (!typedIn || this.differing(step.values).length) return;
    this.done.pop();
    this.#open = {};
  }

  /** For what follows from the present values, and so is undone and redone with them. */
  #amend(changes) {
    const before = pick(this.values, this.differing(changes));
    for (const step of [this.done.at(-1), this.undone.at(-1)])
      if (step) step.values = { ...before, ...step.values };
    const { label = "The fit follows the coupon", values = before } = this.#open.step ?? {};
    this.set(changes);
    return { label, before: values, after: pick(this.values, Object.keys(values)) };
  }

  /**
   * Ask the studio to read the values, and take the fit that the coupon's answers call for.
   * Gives those `values` with their `coupon`. `onFit` gets the step that has grown by the fit.
   */
  async read(signal = undefined) {
    const { values } = this;
    const { changes, coupon } = await ask("read", { values }, signal);
    if (values !== this.values) return this.read(signal);
    if (!changes) return { values, coupon };
    const step = this.#amend(changes);
    this.onFit(step);
    return this.read(signal);
  }

  undo() {
    return this.#move(this.done, this.undone);
  }

  redo() {
    return this.#move(this.undone, this.done);
  }

  #move(from, to) {
    this.leaveField();
    if (!from.length) return null;
    const { label, values } = from.pop();
    const before = pick(this.values, Object.keys(values));
    to.push({ label, values: before });
    this.#open = {};
    this.#choose(Object.keys(values));
    this.set(values);
    return { label, before, after: values };
  }

  /** With no step: for what has happened outside the page, and cannot be undone. */
  set(changes) {
    const keys = this.differing(changes);
    for (const key of keys) {
      if (same(this.good[key], changes[key])) delete this.good[key];
      else this.good[key] ??= this.values[key];
    }
    this.values = { ...this.values, ...pick(changes, keys) };
    for (const listener of this.#listeners) listener(keys);
  }

  /** The fields that have an error beside them stay the first suspects. */
  blame(keys) {
    this.good = { ...pick(this.values, keys), ...this.good };
  }
}
