// Keeps the draft in its tab and on disk, and lists the work of other tabs and other starts.
// Each save has a new id and names the saves that it continues. Only those are replaced.

import { $, h, help, notice, same } from "./dom.js";
import { ask, newId } from "./server.js";

const RESTORED = "This is the design as you left it. “Start again” goes back to the starting one.";
const HAS_EARLIER =
  "The studio was started with another design. “Undo” brings back the one you last worked on.";

export class Saved {
  #id; // of the save that holds the draft, or will
  #replaces = [];
  #isUnsaved = false;
  #isLoading = false;
  #saving = null;
  #release = () => {};

  constructor(setup, draft, form) {
    Object.assign(this, { setup, draft, form });
    draft.listen(() => this.#isLoading || this.#changed());
    addEventListener("pagehide", () => this.#keepInTab());
    addEventListener("beforeunload", (event) => this.#isUnsaved && event.preventDefault());
    addEventListener("focus", () => this.#list());
    $("#earlier").ontoggle = () => this.#list();
  }

  /** A reloaded tab goes on with its own work, and a new tab with the one changed last. */
  async restore() {
    const { name, saved, start } = this.setup;
    const own = JSON.parse(sessionStorage.getItem(name)) ?? saved.find((work) => work.isOwn);
    const last = saved.find((work) => !same({ ...start, ...work.values }, start));
    const back = last && [{ label: "Start the studio", values: { ...start, ...last.values } }];
    await this.#load(own ?? { done: back });
    const count = this.#show(saved);
    const list = h("button", { className: "link", onclick: showList }, "Your other designs");
    const others = own && count ? [" ", list, " are kept too."] : [];
    const isChanged = this.draft.differing(start).length;
    if (!own && last) notice("change", "", HAS_EARLIER);
    else if (isChanged || others.length) notice("change", "", isChanged ? RESTORED : "", ...others);
  }

  /** Work that another tab has open stays that tab's, and this one goes on with a copy. */
  async #load(work) {
    const isOpenElsewhere = (await navigator.locks.query()).held.some(({ name }) => name === work.id);
    this.#hold(isOpenElsewhere ? undefined : work.id);
    [this.#replaces, this.#isUnsaved] = [work.replaces ?? [], false];
    this.#isLoading = true;
    this.draft.load(work);
    this.#isLoading = false;
    if (work.isUnsaved) this.#changed();
    else this.#keepInTab();
  }

  #hold(id) {
    this.#release();
    this.#id = id;
    const released = new Promise((resolve) => (this.#release = resolve));
    if (id) navigator.locks.request(id, { mode: "shared" }, () => released);
  }

  #changed() {
    if (this.#id) this.#replaces.push(this.#id);
    this.#hold(newId());
    this.#isUnsaved = true;
    this.#keepInTab();
    this.save();
  }

  #keepInTab() {
    const { values, done, undone, good } = this.draft;
    const { name } = this.setup;
    const work = { name, values, done, undone, good, id: this.#id, replaces: [...this.#replaces] };
    sessionStorage.setItem(name, JSON.stringify({ ...work, isUnsaved: this.#isUnsaved }));
    return work;
  }

  /** Only what is not saved yet; and one save at a time, so that the newest is written last. */
  save() {
    return (this.#saving ??= this.#write().finally(() => (this.#saving = null)));
  }

  async #write() {
    try {
      while (this.#isUnsaved) {
        const work = this.#keepInTab();
        await ask("save", { ...work, time: Date.now() });
        this.#replaces = this.#replaces.filter((id) => !work.replaces.includes(id));
        this.#isUnsaved = work.id !== this.#id;
        this.#keepInTab();
        notice("save");
      }
    } catch (error) {
      if (!error.isStopped)
        notice("save", "fail", `The design is kept in this tab only. ${error.message}`);
    }
  }

  async #list(remove = undefined) {
    const answer = await ask("saved", { remove }).catch(() => null);
    if (answer) this.#show(answer.saved);
  }

  #show(saved) {
    const others = saved.filter(({ id }) => id !== this.#id && !this.#replaces.includes(id));
    const ids = others.map(({ id }) => id);
    $("#earlier").hidden = !others.length;
    // Rows that are made anew between a press and its release would lose the click.
    if (!same(ids, this.listed)) $("#earlier ul").replaceChildren(...others.map(this.#row));
    this.listed = ids;
    return others.length;
  }

  #row = (work) => {
    const style = { dateStyle: "medium", timeStyle: "short" };
    const when = work.time ? new Date(work.time).toLocaleString([], style) : "An earlier version";
    const remove = () => confirm("Remove this design for good?") && this.#list(work.id);
    return h(
      "li",
      {},
      h("div", {}, when, help(this.form.summary(work.values))),
      h("button", { onclick: () => this.#open(work) }, "Open"),
      h("button", { onclick: remove }, "Remove"),
    );
  };

  /** This tab's work takes its place in the list. */
  async #open(work) {
    await this.save();
    if (this.#isUnsaved && !confirm("The design on this page could not be saved. Leave it?")) return;
    await this.#load(work.isOwn ? work : { ...work, id: undefined }); // another start keeps its work
    this.#changed();
    await this.save();
    await this.#list();
    notice("change", "", "This is the other design, with its own steps to undo.");
  }
}

function showList() {
  $("#earlier").open = true;
  $("#earlier").scrollIntoView({ block: "center" });
}
