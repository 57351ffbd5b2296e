// Shapes and dashes, so that nothing is told by colour alone.
import { svg } from "../dom.js";
import { label, pixel, polyline } from "./axes.js";

const outlines = [
  [[0, -1.3], [1.2, 0.85], [-1.2, 0.85]],
  undefined, // a circle
  [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
  [[0, -1.3], [1.2, 0], [0, 1.3], [-1.2, 0]],
  [[0, 1.3], [1.2, -0.85], [-1.2, -0.85]],
];

// marker returns the path of a class's shape.
export function marker(index, x, y, r) {
  if (!outlines[index]) return `M${pixel(x - r)} ${pixel(y)}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
  return `${polyline(outlines[index].map(([a, b]) => [x + a * r, y + b * r]))}z`;
}

const dashes = [undefined, "7 3", "10 3 2 3", "4 2"];

// runLine draws a path in a run's own colour and dashes.
export const runLine = (index, d, kind = "") => svg("path", { class: `line run${index} ${kind}`, d, "stroke-dasharray": dashes[index] });

export const swatch = (index) => svg("svg", { class: "swatch", "aria-hidden": true }, runLine(index, "M0 4H22"));

export const lineEntry = (name, kind) => ({ name, size: 22, sample: (x, y) => svg("path", { class: `line ${kind}`, d: `M${x} ${y}h22` }) });

// legend flows entries into lines. Each has a name, and a function that draws its sample at a place.
export function legend(entries, left, top, width) {
  let [x, y] = [left, top + 7];
  const nodes = entries.map(({ name, sample, size = 12 }) => {
    const letters = [...name];
    const text = letters.length > 26 ? `${letters.slice(0, 25).join("")}…` : name;
    const length = size + 16 + [...text].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 11 : 6.2), 0);
    if (x > left && x + length > width + 12) [x, y] = [left, y + 16];
    x += length;
    return [sample(x - length, y), label(x - length + size + 4, y + 4, text, "start")];
  });
  return { nodes, height: entries.length ? y + 8 : top };
}
