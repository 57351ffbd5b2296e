// The dual form: the Gram matrix, with each row's α beside it.
import { svg } from "../dom.js";
import { number } from "../format.js";
import { label, pixel } from "./axes.js";

const shades = 6;
const shadings = new WeakMap(); // a matrix may have 10,000 cells, and is the same at every step

// shading returns a path for each sign and strength, in units of one cell.
function shading(matrix) {
  if (!shadings.has(matrix)) {
    const [largest, paths] = [Math.max(...matrix.flat().map(Math.abs)) || 1, new Map()];
    for (const [i, row] of matrix.entries()) {
      for (const [j, value] of row.entries()) {
        const shade = Math.sign(value) * Math.round(shades * Math.sqrt(Math.abs(value) / largest));
        if (shade) paths.set(shade, `${paths.get(shade) ?? ""}M${j} ${i}h1v1h-1z`);
      }
    }
    shadings.set(matrix, [...paths]);
  }
  return shadings.get(matrix);
}

export function gram({ recording: { data, sample }, run, pose }, width) {
  const [matrix, { alpha }, current] = [run.gram, pose.weights, pose.update?.row];
  const [left, top, bars] = [22, 22, 76];
  const side = Math.min(width - left - bars, 400);
  const cell = side / alpha.length;
  const [roomy, barsLeft, largest] = [cell >= 24, matrix ? left + side + 10 : left, Math.max(...alpha, pose.update?.rate ?? 1)];
  const strongest = roomy ? 0.4 : 0.85; // numbers must stay legible
  const middle = (i) => (i + 0.5) * cell;

  const cells = matrix && [
    svg("g", { transform: `translate(${left} ${top}) scale(${cell})` }, shading(matrix).map(([shade, d]) =>
      svg("path", { class: `solid ${shade > 0 ? "class1" : "class0"}`, d, "fill-opacity": (strongest * Math.abs(shade)) / shades }))),
    roomy ? matrix.map((row, i) => [
      label(left + middle(i), top - 7, i + 1),
      label(left - 9, top + middle(i) + 4, i + 1),
      row.map((value, j) => label(left + middle(j), top + middle(i) + 4, number(value, cell > 44 ? 3 : 2), cell > 44 ? "number" : "")),
    ]) : label(left + side / 2, top - 7, "G", "strong"),
  ];
  const outline = [
    svg("rect", { class: "rule", x: left, y: top, width: matrix ? side : width - left, height: side }),
    !roomy && [label(left - 3, top + 8, 1, "end"), label(left - 3, top + side, alpha.length, "end")],
  ];
  const alphas = alpha.map((value, i) => {
    const [length, thickness] = [((width - barsLeft - (roomy ? 30 : 4)) * value) / largest, Math.min(cell, 14)];
    const bar = { class: `solid class${data.points[sample.order[i]][2]}`, x: barsLeft, y: pixel(top + middle(i) - thickness / 2), width: pixel(length), height: thickness };
    return [value > 0 && svg("rect", bar), roomy && label(barsLeft + length + 4, top + middle(i) + 4, number(value, 3), "start number strong")];
  });
  const ring = pose.update && svg("rect", { class: roomy ? "ring" : "line thin ink", x: left, y: top + current * cell, width: width - left, height: cell, rx: 3 });
  return { height: top + side + 6, nodes: [cells, outline, label(barsLeft + 4, top - 7, "α", "start number strong"), alphas, ring] };
}
