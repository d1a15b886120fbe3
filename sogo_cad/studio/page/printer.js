// "Your printer": a saved project, and sliced files.

import { $, box, h, help } from "./dom.js";
import { dropZone } from "./drop.js";
import { ask } from "./server.js";

const OUTDATED = "The design has changed since. This is about the earlier one.";

export class Printer {
  constructor(setup, draft, form) {
    Object.assign(this, { setup, draft, form });
    draft.addRule((changes) => this.#withoutLastMachine(changes));
    form.rows["printer.project"].row.append(
      dropZone({
        name: "project",
        purpose: "My printer's settings",
        suffixes: [".3mf", ".ini", ".json"],
        text: "Drop a project saved in your slicer",
        hint: "PrusaSlicer, OrcaSlicer or Bambu Studio",
        use: async (drop, names, since) => {
          const { changes, warnings } = await ask("project", { drop });
          return form.applyLate(changes, `Printer from ${names}`, since) && { warnings };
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
    draft.listen(() => this.#markVerification());
  }

  /** What described the last printer would win over the next one. What the user typed stays. */
  #withoutLastMachine(changes) {
    const { setup, draft } = this;
    if (!draft.differing(changes).includes("printer.name") && !changes.project) return {};
    const given = Object.entries(draft.values.project).filter(([k, v]) => draft.values[k] === v);
    const usual = Object.fromEntries(given.map(([key]) => [key, setup.defaults[key]]));
    return { ...setup.machineFields, ...usual, project: {} };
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
    if (this.verified) this.verified.note.hidden = this.draft.holds(this.verified.values);
  }
}
