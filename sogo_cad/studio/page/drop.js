// A place to drop files, which is also a button that opens the file chooser.

import { box, bringIntoSight, h, notice } from "./dom.js";
import { upload, withProgress } from "./server.js";

const zones = [];

/**
 * `use` gets the name of the uploaded drop, the files' names, and the time of the drop. If it
 * throws, that is shown. It may return `notes` and `warnings`, which stay until the next change.
 * `purpose` and `suffixes` find the zone for a file that is dropped elsewhere on the page.
 * The file chooser shows only those suffixes, unless `anyFile` is set.
 */
export function dropZone({ name, purpose, text, hint, suffixes, anyFile, use, area }) {
  const error = h("p", { className: "error", role: "alert" });
  const accept = anyFile ? "" : suffixes.join(",");
  const input = h("input", { type: "file", name, hidden: true, multiple: true, accept });
  const button = h("button", { onclick: () => input.click() }, text, h("small", {}, hint));
  const [passing, about] = ["passing", "about"].map((className) =>
    h("div", { className, role: "status" }),
  );
  const zone = h("div", { className: "drop" }, button, input, error, passing, about);
  const entry = { name, purpose, suffixes, zone, take, error, passing, about, isNew: false };

  async function take(files) {
    if (!files.length) return;
    const names = files.map((file) => file.name).join(", ");
    const since = performance.now();
    error.textContent = "";
    try {
      const said = await withProgress(`Reading ${names}`, async () =>
        use(await upload(files), names, since),
      );
      const boxes = (kind, texts = []) => texts.map((text) => box(kind, text));
      passing.replaceChildren(...boxes("warning", said?.warnings), ...boxes("note", said?.notes));
      entry.isNew = true;
      showBoxes(zone);
    } catch (refusal) {
      error.textContent = `${refusal.message}\nNothing has changed.`;
      bringIntoSight(error);
    }
  }

  input.onchange = () => {
    const files = [...input.files];
    input.value = ""; // so that choosing the same name again fires this event
    take(files);
  };
  const target = area ?? zone;
  target.addEventListener("dragover", () => target.classList.add("dragging"));
  target.addEventListener("dragleave", () => target.classList.remove("dragging"));
  target.addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    target.classList.remove("dragging");
    take([...event.dataTransfer.files]);
  });
  zones.push(entry);
  return zone;
}

/** For each change. "Nothing has changed" is then untrue, and the notes wait for a verdict. */
export function clearDropErrors() {
  for (const entry of zones) {
    entry.error.textContent = entry.passing.textContent = "";
    entry.about.classList.add("old");
    entry.isNew = false;
  }
}

/** `boxesFor` gives what to say at a zone, by its name. After a drop, that is scrolled to. */
export function showAtDrops(boxesFor) {
  for (const entry of zones) {
    const boxes = boxesFor(entry.name);
    const isSame = entry.about.textContent === boxes.map((box) => box.textContent).join("");
    if (!isSame) entry.about.replaceChildren(...boxes);
    entry.about.classList.remove("old");
    if (entry.isNew) showBoxes(entry.zone);
    entry.isNew = false;
  }
}

/** Where there is no room for all, a warning comes first. */
function showBoxes(zone) {
  const first = zone.querySelector(".box.warning") ?? zone.querySelector(".box");
  if (!first) return;
  zone.scrollIntoView({ block: "nearest" });
  bringIntoSight(first);
}

const hasFiles = (event) => event.dataTransfer.types.includes("Files");

/** For files that were dropped on no zone. If several could take them, the user chooses. */
function findZone(files) {
  const names = files.map((file) => file.name);
  const fitting = zones.filter(({ suffixes }) =>
    suffixes.some((suffix) => names.some((name) => name.toLowerCase().endsWith(suffix))),
  );
  const give = ({ zone, take }) => {
    notice("change");
    zone.scrollIntoView({ block: "center" });
    take(files);
  };
  if (fitting.length === 1) return give(fitting[0]);
  const buttons = (fitting.length ? fitting : zones).flatMap((target) => [
    " ",
    h("button", { onclick: () => give(target) }, target.purpose),
  ]);
  notice("change", "warning", `Use ${names.join(", ")} for:`, ...buttons);
}

// Without preventDefault, the browser leaves the page to show the file.
addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  findZone([...event.dataTransfer.files]);
});
