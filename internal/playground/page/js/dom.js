// Text goes into the page only as text nodes and attribute values, so none can become markup.

export const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

export const present = (children) => children.flat(Infinity).filter((child) => child !== false && child !== undefined && child !== null);

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// refill replaces an element's children, and leaves the keyboard's focus where it was.
export function refill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  element.replaceChildren(...present(children));
  if (focused) byId(focused)?.focus();
}

// setChoices fills a select from pairs of a value and its name.
export function setChoices(select, choices, chosen) {
  select.replaceChildren(...choices.map(([value, name]) => html("option", { value }, name)));
  select.value = chosen;
  return select;
}

// setText leaves equal text alone, so that a screen reader does not say it again.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
