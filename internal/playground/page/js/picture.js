// The figures on the stage as one SVG file, which needs no style sheet.
import { byId, svg } from "./dom.js";

const painted = [
  "fill", "fill-opacity", "fill-rule", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linejoin",
  "paint-order", "font-size", "font-weight", "text-anchor",
];

// standalone copies a figure, with what the style sheet did to it as attributes.
function standalone(node, inherited) {
  const copy = node.cloneNode();
  if (!(node instanceof Element)) return copy;
  const style = getComputedStyle(node);
  const paint = painted.map((name) => style.getPropertyValue(name).replace(/currentcolor/i, style.color));
  for (const [i, value] of paint.entries()) {
    if (value !== inherited?.[i]) copy.setAttribute(painted[i], value);
  }
  copy.removeAttribute("class");
  copy.append(...[...node.childNodes].map((child) => standalone(child, paint)));
  return copy;
}

function caption(element, x, y, size) {
  const { color, fontWeight } = getComputedStyle(element);
  return svg("text", { x, y, fill: color, "font-size": size, "font-weight": fontWeight }, element.textContent);
}

export function picture() {
  const [margin, widest] = [20, byId("stage").clientWidth];
  let [x, y, bottom, right] = [0, 64, 0, 0];
  const panels = [...byId("stage").querySelectorAll(".figure")].map((figure) => {
    const [card, { width, height }] = [figure.closest(".card"), figure.getBoundingClientRect()];
    if (x + width > widest) [x, y] = [0, bottom + margin];
    const copy = svg("g", { transform: "translate(0 38)" }, [...figure.children].map((child) => standalone(child)));
    const panel = svg("g", { transform: `translate(${margin + x} ${y})` },
      caption(card.querySelector("h2 span"), 0, 14, 14), caption(card.querySelector(".status"), 0, 31, 11), copy);
    x += width + margin;
    [right, bottom] = [Math.max(right, x), Math.max(bottom, y + 38 + height)];
    return panel;
  });
  const [width, height] = [Math.ceil(right + margin), Math.ceil(bottom + margin)];
  const { backgroundColor, fontFamily } = getComputedStyle(byId("stage").firstChild);
  const root = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": fontFamily },
    svg("title", {}, byId("title").textContent), svg("rect", { width, height, fill: backgroundColor }),
    caption(byId("title"), margin, 32, 19), caption(byId("position"), margin, 51, 12), panels);
  return new Blob([new XMLSerializer().serializeToString(root)], { type: "image/svg+xml" });
}
