// The download buttons. A file is saved by itself only if the form still holds its design.

import { $, h, notice } from "./dom.js";
import { jumpTo } from "./sections.js";
import { ask, withProgress } from "./server.js";

const KEEP_MS = 60_000; // for the browser to copy the file
const UNPACK = "Unpack it, and open 0-START-HERE.pdf.";

// Each `make` gives the file, and advice on it.
const FILES = {
  zip: {
    name: "sogo-set.zip",
    make: async (values, force) => [await ask("zip", { values, force }), UNPACK],
  },
  coupon: {
    name: "sogo-coupon.zip",
    make: async (values) => [await ask("zip", { values, coupon: true }), UNPACK],
  },
  toml: {
    name: "sogo.toml",
    make: async (values) => {
      const { text, expects } = await ask("toml", { values });
      const listed = new Intl.ListFormat("en-GB").format(expects);
      const advice = listed && `Keep ${listed} beside it. The zip has such files in sources.`;
      return [new Blob([text], { type: "application/toml" }), advice];
    },
  },
};

export class Downloads {
  #building = new Set();
  #isRefused = false;
  #isOffering = false; // a file of an earlier design, which a further change must not take away

  constructor(draft, coupon) {
    Object.assign(this, { draft, coupon });
    for (const id of Object.keys(FILES)) $(`#${id}`).onclick = () => this.#download(id);
    draft.listen(() => this.#isOffering || notice("download"));
  }

  wait(isRefused) {
    this.#isRefused = isRefused;
    for (const id of Object.keys(FILES)) $(`#${id}`).disabled = isRefused || this.#building.has(id);
  }

  async #download(id, force = false) {
    if (this.#building.has(id)) return;
    const { name } = FILES[id];
    notice("download");
    this.#isOffering = false;
    this.#building.add(id);
    this.wait(this.#isRefused);
    let { values } = this.draft;
    try {
      // The fit and the verdict on the page may still be those of earlier values.
      const read = await this.draft.read();
      values = read.values;
      const verdict = id === "zip" && !force && (await ask("verdict", { values }));
      if (verdict.isHopeless) this.#askFirst(id, values, verdict);
      else await this.#build(id, values, force, read.coupon.next);
    } catch (refusal) {
      const cause = this.draft.holds(values) ? refusal.message : "Try it again.";
      notice("download", "fail", `There is no ${name}. ${cause}`);
    }
    this.#building.delete(id);
    this.wait(this.#isRefused);
  }

  async #build(id, values, force, coupon) {
    const { name, make } = FILES[id];
    const [blob, advice] = await withProgress(`Building ${name}`, () => make(values, force));
    const save = (remark = "") => {
      const href = URL.createObjectURL(blob);
      h("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
      this.#isOffering = false;
      if (id === "coupon" || (id === "zip" && coupon.isInZip)) this.coupon.downloaded(coupon);
      notice("download", "", `Sent ${name} to your downloads. ${remark}${advice}`);
    };
    if (this.draft.holds(values)) save();
    else this.#offerEarlier(id, () => save("It is of the earlier design. "));
  }

  /** A yes holds for this design alone, so the next change takes the question away. */
  #askFirst(id, values, { chance }) {
    const agree = () => this.#download(id, this.draft.holds(values));
    notice(
      "download",
      "fail",
      `This set would most likely not work. ${chance} `,
      h("button", { onclick: () => jumpTo($("#report")) }, "See why"),
      " ",
      h("button", { onclick: agree }, "Download it anyway"),
    );
  }

  #offerEarlier(id, saveEarlier) {
    const { name } = FILES[id];
    this.#isOffering = true;
    notice(
      "download",
      "warning",
      `The form changed while ${name} was being built, so that file is of the earlier design. `,
      h("button", { onclick: () => this.#download(id) }, "Build it again"),
      " ",
      h("button", { onclick: saveEarlier }, "Save the earlier one"),
    );
  }
}
