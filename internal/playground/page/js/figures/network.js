// The network: a line for each weight, and in each unit a picture of what it sees.
import { chosenUnit, unitName } from "../arithmetic.js";
import { svg } from "../dom.js";
import { number } from "../format.js";
import { clip, label, pixel, scale, spreadOver } from "./axes.js";
import { contour } from "./contour.js";

function view(values, box, activation, isCurve, colour) {
  const reach = activation === "sigmoid" ? 1 : Math.max(...values.map(Math.abs), 1e-6);
  if (isCurve) {
    const y = scale([Math.min(...values) < 0 ? -reach : 0, reach], [box.y + box.height - 3, box.y + 3]);
    return svg("path", { class: "line class1", d: spreadOver(values, box, y) });
  }
  const bands = (signed, kind) => [0.1, 0.26, 0.42, 0.58, 0.74, 0.9].map((share) => svg("path", { class: `region ${kind}`, d: contour(signed, share * reach, box) }));
  return [bands(values, `class${colour}`), Math.min(...values) < 0 && bands(values.map((v) => -v), colour === 1 ? "class0" : "class4")];
}

// arrange places the inputs and the units. A layer of -1 is the inputs.
function arrange(layers, width) {
  const counts = [layers[0].weights[0].length, ...layers.map(({ biases }) => biases.length)];
  const most = Math.max(...counts);
  const [roomy, wide, height] = [most <= 4, width > 420, Math.max(300, most * 38)];
  const size = Math.min(58, width / 9, height / most - (roomy ? 34 : 6));
  const x = scale([-1, layers.length - 1], [wide ? 58 : 18, width - size / 2 - (wide || !roomy ? 64 : 16)]);
  const centre = (layer, i) => [x(layer), (height * (i + 0.5)) / counts[layer + 1] - (roomy ? 11 : 0)];
  return { roomy, wide, height, size, centre };
}

function edges({ pose: { weights: { layers } } }, { wide, size, centre }, chosen) {
  const all = layers.flatMap(({ weights }, layer) => weights.flatMap((row, unit) => row.map((weight, from) => ({ layer, unit, from, weight }))));
  const heaviest = Math.max(...all.map(({ weight }) => Math.abs(weight)), 2);
  const [lines, numbers] = [[], []];
  for (const { layer, unit, from, weight } of all) {
    const [[x0, y0], [x1, y1]] = [centre(layer - 1, from), centre(layer, unit)];
    const [start, end] = [x0 + (layer ? size / 2 : 16), x1 - size / 2];
    const into = !chosen || (chosen.layer === layer && chosen.unit === unit);
    const followed = into || (chosen.layer === layer - 1 && chosen.unit === from);
    const d = `M${[start, y0].map(pixel)}C${[(start + end) / 2, y0, (start + end) / 2, y1, end, y1].map(pixel)}`;
    const look = { class: `edge class${weight < 0 ? 0 : 1} ${followed ? "" : "faint"}`, "stroke-width": pixel(0.4 + (4.5 * Math.abs(weight)) / heaviest) };
    lines.push(svg("path", { ...look, d }, svg("title", {}, number(weight))));
    const [along, up] = into ? [0.297, 0.156] : [0.703, 0.844]; // on the curve, where the unit's lines have fanned out
    if (followed && wide) numbers.push(label(start + along * (end - start), y0 + up * (y1 - y0) + 4, number(weight, 3), "strong halo"));
  }
  return [lines, numbers];
}

function inputs({ pose: { weights, update } }, { centre }) {
  return weights.layers[0].weights[0].map((_, i, all) => {
    const [cx, cy] = centre(-1, i);
    return [
      svg("circle", { class: "tile", cx, cy, r: 16 }),
      label(cx, cy + 4, all.length > 1 ? `x${"₁₂"[i]}` : "x", "number"),
      update?.inputs && label(cx, cy + 31, number(update.inputs[i], 3), "strong"),
    ];
  });
}

function tiles({ recording: { data, sample }, pose: { weights: { layers }, units, update } }, { roomy, size, centre }, chosen) {
  let hidden = 0;
  return layers.map(({ activation }, layer) => units[layer].map((values, unit, all) => {
    const [isOutput, [cx, cy]] = [layer === layers.length - 1, centre(layer, unit)];
    const box = { x: pixel(cx - size / 2), y: pixel(cy - size / 2), width: pixel(size), height: pixel(size) };
    const colour = isOutput && all.length > 1 ? sample.classes[unit] : 1;
    const signals = update?.deltas && [`a = ${number(update.activations[layer][unit], 2)}`, `δ = ${number(update.deltas[layer][unit], 2)}`];
    const below = (text, i) => label(cx, cy + size / 2 + 13 + 13 * i, text, "halo");
    const beside = (text, i) => label(cx + size / 2 + 4, cy - 4 + 15 * i, text, "start halo");
    return svg("g", { "data-unit": isOutput ? undefined : hidden++ },
      svg("rect", { class: "paper", ...box }),
      clip(box, view(values, box, activation, data.classes.length === 0, colour)),
      svg("rect", { class: chosen?.layer === layer && chosen.unit === unit ? "ring" : "tile", ...box, rx: 2 }),
      roomy && label(box.x + 3, box.y + 11, unitName(layers, layer, unit), "start strong halo"),
      signals?.map(roomy ? below : beside));
  }));
}

export function network(scene, width) {
  const places = arrange(scene.pose.weights.layers, width);
  return { height: places.height, nodes: [edges, inputs, tiles].map((part) => part(scene, places, chosenUnit(scene))) };
}
