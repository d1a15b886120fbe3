// The views: their buttons, the 3D picture, and the rule card.

import { Camera, steer } from "./camera.js";
import { fileName } from "./controls.js";
import { $, h } from "./dom.js";
import { Renderer } from "./renderer.js";
import { ask } from "./server.js";

const CARD = "Card";
const NO_WEBGL = "This browser has WebGL 2 turned off, so there is no 3D picture. All else works.";
const PAUSE_SECONDS = 0.4; // before the tokens are let go
const LABEL_PIXELS = [88, 20]; // the least width of a plate's label, and its height
const PIXEL_RATIO = 2; // also on a coarse screen, where it smooths the shading of edges

export class Stage {
  view = "Game";
  #scene = null;
  #camera = null;
  #spinStart = 0;
  #frame = null;
  #isNewView = true;
  #alone = null; // the label of the plate that has the whole picture

  /** `renew` asks for the page to be brought up to date. */
  constructor(setup, renew) {
    this.renew = renew;
    this.canvas = $("#picture canvas");
    this.renderer = Renderer.on(this.canvas);
    this.languageNames = new Map(
      setup.fields.find((field) => field.key === "rules.languages").choices,
    );
    this.buttons = [...setup.views, CARD].map((name) =>
      h("button", { onclick: () => this.#clicked(name) }, name),
    );
    $("#views").append(...this.buttons);
    this.#markView();
    $("#spin").onclick = $("#slow").onchange = () => this.#spin();
    $("#card").onclick = (event) => this.#zoomCard(event);
    $("#card").onkeydown = (event) => event.key === "Enter" && this.#zoomCard(event);
    $("#card-language").onchange = renew;
    steer(
      this.canvas,
      () => this.#camera,
      () => this.#panes().find(Boolean),
      () => this.#redraw(),
    );
    new ResizeObserver(() => this.#redraw()).observe(this.canvas);
    // A laptop that wakes up may have dropped all that was on its graphics card.
    this.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.canvas.addEventListener("webglcontextrestored", () => {
      this.renderer = Renderer.on(this.canvas);
      renew();
    });
  }

  #clicked(name) {
    this.#isNewView = true; // also on the same view, which brings the camera back
    this.choose(name);
    this.renew();
  }

  /** It is shown with the next update. */
  choose(name, language = undefined) {
    this.#isNewView ||= name !== this.view;
    this.view = name;
    this.language = language;
    this.#markView();
  }

  #markView() {
    for (const button of this.buttons)
      button.setAttribute("aria-pressed", button.textContent === this.view);
  }

  async update(values, signal) {
    if (this.view === CARD) return this.#showCard(values, signal);
    if (this.view === "Plates")
      await this.#show(await ask("view", { values, view: this.view, quick: true }, signal), signal);
    await this.#show(await ask("view", { values, view: this.view }, signal), signal);
  }

  async #showCard(values, signal) {
    const [menu, languages] = [$("#card-language"), values["rules.languages"]];
    const language =
      [this.language, menu.value].find((code) => languages.includes(code)) ?? languages[0];
    const { picture } = await ask("card", { values, language }, signal);
    const name = (value) => this.languageNames.get(value) ?? fileName(value);
    menu.replaceChildren(...languages.map((value) => h("option", { value }, name(value))));
    [menu.value, this.language, this.#scene] = [language, undefined, null];
    $("#card img").src = picture;
    this.#arrange("The rule card. Click it to zoom in or out.");
  }

  /** To twice its size or more, whatever its shape, with the place that was clicked kept there. */
  #zoomCard({ x, y, detail }) {
    const [card, image] = [$("#card"), $("#card img")];
    const before = image.getBoundingClientRect();
    const aspect = image.naturalWidth / image.naturalHeight;
    const fitted = Math.min(before.width, before.height * aspect);
    const isLarge = card.classList.toggle("large");
    image.style.width = isLarge ? `max(${2 * fitted}px, 100%, 36rem)` : "";
    if (!isLarge || !detail) return; // a key has no place
    const after = image.getBoundingClientRect();
    const scale = after.width / fitted;
    const middle = (box) => [box.x + box.width / 2, box.y + box.height / 2];
    const [[x0, y0], [x1, y1]] = [middle(before), middle(after)];
    card.scrollBy(x1 + scale * (x - x0) - x, y1 + scale * (y - y0) - y);
  }

  async #show(scene, signal) {
    await this.renderer?.load(scene, signal);
    if (this.#isNewView || !this.#camera) this.#camera = new Camera(scene);
    if (this.#isNewView || !scene.labels.includes(this.#alone)) this.#alone = null;
    this.#camera.frame(scene.bounds);
    [this.#scene, this.#isNewView] = [scene, false];
    this.#arrange(this.renderer ? scene.caption : NO_WEBGL);
    this.#spin();
  }

  #arrange(caption) {
    $("#caption").textContent = caption;
    $("#card").hidden = $("#card-language").hidden = this.view !== CARD;
    this.canvas.hidden = this.view === CARD;
    $("#spin-controls").hidden = this.view !== "Spin";
    const cell = (label) => {
      const onclick = () => {
        this.#alone = this.#alone ? null : label;
        this.#redraw();
      };
      const button = h("button", { className: "link", title: label, onclick }, label);
      return h("div", {}, h("div"), button);
    };
    $("#labels").replaceChildren(...((this.renderer && this.#scene?.labels) || []).map(cell));
  }

  #spin() {
    this.#spinStart = performance.now();
    this.#redraw();
  }

  #redraw() {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = null;
      if (this.#scene && this.renderer && this.canvas.clientHeight) this.#draw();
    });
  }

  #draw() {
    const { canvas } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.ceil(side * PIXEL_RATIO),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const elapsed = Math.max((performance.now() - this.#spinStart) / 1000 - PAUSE_SECONDS, 0);
    const time = $("#slow").checked ? elapsed / 10 : elapsed;
    const { groups } = this.#scene;
    this.#layOutPlates();
    const { left, bottom } = canvas.getBoundingClientRect();
    const inPixels = (box) =>
      [box.left - left, bottom - box.bottom, box.width, box.height].map((side) =>
        Math.round(side * PIXEL_RATIO),
      );
    this.renderer.draw(
      groups.map((group) => (group.fall ? fallen(group, time) : group)),
      this.#camera,
      this.#panes().map((box) => box && inPixels(box)),
    );
    if (groups.some((group) => time < group.fall?.seconds)) this.#redraw();
  }

  /** Each plate has a cell of its own, above its label, in the grid that shows them largest. */
  #layOutPlates() {
    const cells = [...$("#labels").children];
    for (const cell of cells) cell.hidden = ![null, cell.textContent].includes(this.#alone);
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const count = this.#alone ? 1 : cells.length;
    const side = (columns) =>
      Math.min(width / columns, height / Math.ceil(count / columns) - LABEL_PIXELS[1]);
    let best = 1;
    for (let columns = 2; columns <= count; columns++) {
      const hasRoom = width / columns >= LABEL_PIXELS[0] || side(best) < 2 * LABEL_PIXELS[1];
      if (hasRoom && side(columns) > side(best)) best = columns;
    }
    const rows = `${Math.max(side(best), 1) + LABEL_PIXELS[1]}px`;
    $("#labels").style.grid = `auto-flow ${rows} / repeat(${best}, minmax(0, 1fr))`;
  }

  /** Where each picture is on the screen: the whole canvas, or one for each plate that is shown. */
  #panes() {
    const cells = [...$("#labels").children];
    if (!cells.length) return [this.canvas.getBoundingClientRect()];
    return cells.map((cell) => (cell.hidden ? null : cell.firstChild.getBoundingClientRect()));
  }
}

/** A token `time` seconds after it was let go. It speeds up evenly, or stays if it stalls. */
export function fallen(group, time) {
  const { seconds, drop, turn } = group.fall;
  const share = seconds ? Math.min(time / seconds, 1) ** 2 : 0;
  const [first] = group.poses;
  const angle = Math.atan2(first[1], first[0]) + share * turn;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const [x, y, z] = first.slice(12);
  const pose = [
    [cos, sin, 0, 0],
    [-sin, cos, 0, 0],
    [0, 0, 1, 0],
    [x, y, z - share * drop, 1],
  ].flat();
  return { ...group, poses: [pose] };
}

let small; // one renderer for all small pictures: a page may have only a few WebGL contexts

export async function drawPicture(canvas, scene, signal) {
  const { width, height } = canvas;
  if (!small || small.gl.isContextLost())
    small = Renderer.on(h("canvas", { width: PIXEL_RATIO * width, height: PIXEL_RATIO * height }));
  if (!small) return;
  await small.load(scene, signal);
  const camera = new Camera(scene);
  camera.zoomBy(1.15);
  small.draw(scene.groups, camera);
  const context = canvas.getContext("2d");
  context.clearRect(0, 0, width, height);
  context.drawImage(small.gl.canvas, 0, 0, width, height);
}
