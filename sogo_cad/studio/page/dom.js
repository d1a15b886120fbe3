// Text only ever enters the page as text nodes, so nothing that a user types is read as HTML.

export const $ = (selector) => document.querySelector(selector);

/** An element. Keys with a dash, and `role`, are attributes; the others are properties. */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-") || key === "role") element.setAttribute(key, value);
    else element[key] = value;
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const box = (kind, ...content) => h("p", { className: `box ${kind}` }, ...content);
export const help = (text) => h("p", { className: "help" }, text);
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
export const isInTextBox = () => document.activeElement.matches("input[type=text], textarea");

/** Open the folded sections round an element. */
export function unfold(element) {
  for (let outer = element; outer; outer = outer.parentElement) {
    if (outer.tagName === "DETAILS") outer.open = true;
  }
}

/** Scroll as little as shows it; or to its beginning, if there is no room for all of it. */
export function bringIntoSight(element) {
  element.scrollIntoView({ block: "nearest" });
  const { left, width, top } = element.getBoundingClientRect();
  if (!element.contains(document.elementFromPoint(left + width / 2, top + 1)))
    element.scrollIntoView({ block: "start" });
}

/** A message above the bar. It replaces the one of the same name; without content, it removes it. */
export function notice(name, kind, ...content) {
  document.getElementById(`notice-${name}`)?.remove();
  if (!content.length) return;
  const close = h(
    "button",
    { "aria-label": "Close the message", onclick: () => notice(name) },
    "×",
  );
  const properties = { id: `notice-${name}`, className: `notice ${kind}` };
  $("#notices").prepend(h("div", properties, h("div", {}, ...content), close));
}
