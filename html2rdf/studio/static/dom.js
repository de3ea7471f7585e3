export const byId = (id) => document.getElementById(id);

/** Strings become text nodes, so nothing from a page or a pipeline is ever read as markup. */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

export function button(className, onClick, ...children) {
  const element = make("button", className, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/** A message, with what it puts in backticks as code. */
export const prose = (text) =>
  text.split("`").map((part, at) => (at % 2 ? make("code", "", part) : part));

/** The text as spans, classed by the name of the pattern's group that matched. */
export function coloured(text, pattern) {
  const parts = [];
  let at = 0;
  for (const found of text.matchAll(pattern)) {
    const name = Object.keys(found.groups).find((group) => found.groups[group] !== undefined);
    parts.push(text.slice(at, found.index), make("span", name, found[0]));
    at = found.index + found[0].length;
  }
  return [...parts, text.slice(at)];
}

export const counted = (count, noun, plural = `${noun}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
