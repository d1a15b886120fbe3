// One player's pictures: the shapes to choose from, and the ways in which a file could look.

import { fileName, hexOf } from "./controls.js";
import { $, capitalised, h, help, same } from "./dom.js";
import { dropZone } from "./drop.js";
import { ask, Refusal } from "./server.js";
import { drawPicture } from "./stage.js";

export const PLAYERS = ["player1", "player2"];
const TEXT = "text:";
const MAX_FILES = 5;
const PICTURE_PIXELS = 112;
// The other sizes change a token too little to show in a small picture.
const SIZE_KEYS = ["tokens.height", "thread.diameter"];

const portraits = new Map(); // for both players, by what they show

const isFile = (source) => source.includes("/");

export class Player {
  #tiles = new Map(); // by source
  #looks = [];
  #looksAreFor = null;

  constructor(player, setup, draft, form, stage) {
    Object.assign(this, { player, setup, draft, form, stage });
    this.rival = PLAYERS.find((other) => other !== player);
    this.looksArea = $(`#${player} .looks`);
    const use = async (drop, names, since) => {
      const { changes } = await ask("token", { drop, player, values: draft.values });
      const accent = this.#key("accent");
      const hasAccent = draft.values[accent] || !this.#accent;
      const all = hasAccent ? changes : { ...changes, [accent]: this.#accent };
      if (!draft.isOverruled(all, since)) stage.choose("Tokens");
      form.applyLate(all, `Use ${names}`, since, true);
    };
    draft.addRule((changes) => this.#consequences(changes));
    form.rows[`${player}.source`].row.append(
      dropZone({
        name: player,
        purpose: $(`#${player} legend`).textContent,
        text: "Drop a model, a drawing or a picture",
        hint: setup.formats,
        suffixes: [...setup.suffixes, ".bin", ".ttf", ".otf", ".ttc"],
        use,
        area: $(`#${player}`),
      }),
    );
    draft.listen(() => this.show());
  }

  #key(name) {
    return `${this.player}.${name}`;
  }

  get #source() {
    return this.draft.values[this.#key("source")];
  }

  /** The keys of a shape, without the player's name. */
  #settingsIn(values, player = this.player) {
    const names = [...this.setup.shapeKeys, "look"];
    return Object.fromEntries(names.map((name) => [name, values[`${player}.${name}`]]));
  }

  /** The settings of a player's text and last few files, by source. The present one is last. */
  #shapesOf(player) {
    const { values } = this.draft;
    const [source, earlier] = [values[`${player}.source`], values[`${player}.shapes`]];
    if (this.setup.shapes.includes(source) || source.startsWith("absent/")) return earlier;
    const others = Object.entries(earlier).filter(([id]) => fileName(id) !== fileName(source));
    const old = others.filter(([id]) => isFile(id)).slice(0, -MAX_FILES);
    const kept = others.filter((entry) => !old.includes(entry));
    return { ...Object.fromEntries(kept), [source]: this.#settingsIn(values, player) };
  }

  /** The player's last one, since a built-in shape has none. */
  get #accent() {
    return Object.values(this.#shapesOf(this.player)).at(-1)?.accent ?? "";
  }

  /** A shape has the settings that this player last gave it. A file may start from the other's. */
  #fieldsFor(source) {
    const isOwn = !this.setup.shapes.includes(source);
    const settings = {
      ...this.#settingsIn(this.setup.defaults),
      ...(isFile(source) && this.#shapesOf(this.rival)[source]),
      ...(isOwn && { accent: this.#accent }),
      ...this.#shapesOf(this.player)[source],
      source,
    };
    return Object.fromEntries(Object.entries(settings).map(([k, value]) => [this.#key(k), value]));
  }

  /** What a look has set goes with that look, and what the user sets is the user's from then on. */
  #consequences(changes) {
    const { draft, setup } = this;
    const differs = (name) => draft.differing(changes).includes(this.#key(name));
    const more = differs("source") ? { [this.#key("shapes")]: this.#shapesOf(this.player) } : {};
    if (this.#key("look") in changes) return more;
    const byLook = draft.values[this.#key("look")];
    const outdated = [
      ...(differs("up") || differs("fit") ? ["view", "rotate"] : []),
      ...(differs("fit") ? ["scale"] : []),
    ].filter((name) => byLook.includes(name));
    if (changes[this.#key("fit")] === "solid") outdated.push("view"); // only a relief has a side
    for (const key of outdated.map((name) => this.#key(name))) more[key] = setup.defaults[key];
    more[this.#key("look")] = byLook.filter((name) => !differs(name) && !outdated.includes(name));
    return more;
  }

  show() {
    const used = PLAYERS.flatMap((player) => Object.keys(this.#shapesOf(player)));
    // A revised file takes the place of the one before it.
    const present = PLAYERS.map((player) => this.draft.values[`${player}.source`]);
    const isRevised = (id) => present.some((now) => isFile(now) && fileName(now) === fileName(id));
    const files = used.filter((id) => present.includes(id) || !isRevised(id));
    const sources = [...new Set([...this.setup.shapes, TEXT, ...files, this.#source])];
    for (const [source, tile] of this.#tiles) {
      if (!sources.includes(source)) {
        tile.remove();
        this.#tiles.delete(source);
      }
    }
    for (const source of sources) {
      if (!this.#tiles.has(source)) {
        const title = isFile(source) ? fileName(source) : capitalised(source.replace(TEXT, "text"));
        const fields = () =>
          source === this.#source ? { [this.#key("source")]: source } : this.#fieldsFor(source);
        const choose = () => this.draft.change(fields(), `Shape ${title}`);
        this.#tiles.set(source, tile(title, choose));
        this.form.rows[`${this.player}.source`].input.append(this.#tiles.get(source));
      }
      this.#tiles.get(source).setAttribute("aria-pressed", source === this.#source);
    }
    if (!same(this.#looksAreFor, this.#subject())) {
      [this.#looks, this.#looksAreFor] = [[], null];
      this.looksArea.replaceChildren();
    }
    this.#markLook();
  }

  /** What the looks follow from. */
  #subject() {
    const { values } = this.draft;
    const own = ["source", "text", "object", "font"].map((name) => values[this.#key(name)]);
    const kept = ["up", "rotate", "scale"].map((name) => {
      const isByLook = values[this.#key("look")].includes(name);
      return (isByLook ? this.setup.defaults : values)[this.#key(name)];
    });
    return [...own, ...kept, ...SIZE_KEYS.map((key) => values[key])];
  }

  #markLook() {
    const { values } = this.draft;
    const isSetting = ([key]) => key !== this.#key("look");
    const has = (changes) =>
      Object.entries(changes)
        .filter(isSetting)
        .every(([key, value]) => values[key] === value);
    const unset = Object.keys(this.#looks[0]?.changes ?? {}).map((key) => [
      key,
      this.setup.defaults[key],
    ]);
    const isAutomatic = has(Object.fromEntries(unset)) && !values[`${this.player}.sha256`];
    this.#looks.forEach((look, index) => {
      look.tile.setAttribute("aria-pressed", has(look.changes) || (isAutomatic && index === 0));
    });
  }

  /** These are slow, so they come after all that a change must update. */
  async drawLooks(signal) {
    const { draft, player } = this;
    if (this.setup.shapes.includes(this.#source)) return;
    if (!this.#looksAreFor) {
      this.looksArea.replaceChildren(help("Looking for other ways to make this token …"));
      const { looks } = await unlessRefused(
        ask("looks", { values: draft.values, player }, signal),
        { looks: [] },
      );
      this.#looks = looks.map((look) => ({
        ...look,
        tile: tile(look.title, () => draft.change(look.changes, look.title)),
      }));
      this.#looksAreFor = this.#subject();
      const properties = { className: "tiles", role: "group", "aria-label": "How it could look" };
      const tiles = h(
        "div",
        properties,
        this.#looks.map((look) => look.tile),
      );
      this.looksArea.replaceChildren(
        ...(looks.length > 1 ? [h("b", {}, "How it could look"), tiles] : []),
      );
      this.#markLook();
    }
    for (const look of this.stage.renderer ? this.#looks : []) {
      const values = { ...draft.values, ...look.changes };
      look.tile.hidden = !(await this.#draw(look.tile, values, signal));
    }
  }

  /** These need nothing of the design but the colour, so they do not wait for it. */
  async drawBuiltInShapes(signal) {
    for (const [source, tile] of this.#tiles) {
      if (isFile(source)) continue;
      await this.#draw(tile, { ...this.setup.defaults, ...this.#fieldsFor(source) }, signal);
    }
  }

  async drawFiles(signal) {
    for (const [source, tile] of this.#tiles) {
      if (!isFile(source)) continue;
      await this.#draw(tile, { ...this.draft.values, ...this.#fieldsFor(source) }, signal);
    }
  }

  /** Returns whether that token can be made. */
  async #draw(tile, values, signal) {
    const { player } = this;
    const key = JSON.stringify([
      { ...this.#settingsIn(values), look: null },
      [`${player}.text`, ...SIZE_KEYS].map((k) => values[k]),
    ]);
    const color = hexOf(this.draft.values[`${player}.color`]) ?? "#808080";
    if (tile.shows === key + color) return true;
    if (!portraits.has(key))
      portraits.set(key, await unlessRefused(ask("portrait", { values, player }, signal), null));
    const scene = portraits.get(key);
    if (!scene) return false;
    const [main, ...accent] = scene.groups;
    const rgb = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
    try {
      await drawPicture(
        tile.firstChild,
        { ...scene, groups: [{ ...main, color: rgb }, ...accent] },
        signal,
      );
    } catch (error) {
      portraits.delete(key); // a restarted studio does not have its meshes
      throw error;
    }
    tile.shows = key + color;
    return true;
  }
}

function tile(title, onclick) {
  return h(
    "button",
    { onclick },
    h("canvas", { width: PICTURE_PIXELS, height: PICTURE_PIXELS }),
    title,
  );
}

async function unlessRefused(answer, fallback) {
  try {
    return await answer;
  } catch (error) {
    if (error instanceof Refusal && !error.isStopped) return fallback;
    throw error;
  }
}
