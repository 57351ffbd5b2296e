// One step written out. Every number here is the engine's; nothing is worked out again.
import { html } from "./dom.js";
import { abridge, count, factor, number, vector } from "./format.js";
import { ending } from "./status.js";
import { say } from "./words.js";

// formula sets single letters in italics, _{this} below the line and [this] in bold.
function formula(text) {
  return text.split(/(_\{.*?\}|\[.*?\]|(?<![a-z\d])[a-zA-Zαδηλ](?![a-z]))/).map((part, i) => {
    if (i % 2 === 0) return part;
    if (part.startsWith("_")) return html("sub", {}, part.slice(2, -1));
    return part.startsWith("[") ? html("b", {}, part.slice(1, -1)) : html("i", {}, part);
  });
}

const line = (label, text) => [html("dt", {}, label), html("dd", {}, formula(text))];
const prose = (label, text) => [html("dt", {}, label), html("dd", { class: "prose" }, text)];
const products = (a, b, most = 3) => abridge(a.map((x, i) => `${factor(x)}×${factor(b[i])}`), " + ", most);
const term = (values) => (values.length === 1 ? factor(values[0]) : vector(values));
const weightedSum = (layer, unit, inputs) => `${products(layer.weights[unit], inputs)} + ${factor(layer.biases[unit])}`;

export const unitName = (layers, layer, unit) =>
  layer === layers.length - 1 ? `o${layers[layer].biases.length > 1 ? unit + 1 : ""}` : `h${layers.length > 2 ? `${layer + 1}.` : ""}${unit + 1}`;

export const hiddenUnits = ({ layers }) =>
  (layers ?? []).slice(0, -1).flatMap(({ biases }, layer) => biases.map((_, unit) => ({ layer, unit, name: unitName(layers, layer, unit) })));

// chosenUnit is the hidden unit that the user picked, if the network has any.
export const chosenUnit = ({ pose, unit }) => hiddenUnits(pose.weights)[unit] ?? hiddenUnits(pose.weights)[0];

const setting = ({ recording }, flag) => recording.controls.find((control) => control.flag === flag)?.value;

function rowLine({ row, inputs, targets }, target) {
  return line(say("row", row + 1), `x = ${vector(inputs)},  ${target} = ${vector(targets, 5)}`);
}

// correction writes how a unit's weights and bias move by rate × delta × input.
function correction({ pose: { update, weights } }, layer, unit, { symbol, inputs, input = "x", label = say("weights") }) {
  const [before, after] = [update.before.layers[layer], weights.layers[layer]];
  const step = `${number(update.rate)}×${factor(update.deltas[layer][unit])}`;
  return [
    line(label, `w ← w + η ${symbol} ${input} = ${vector(before.weights[unit])} + ${step}×${term(inputs)} = [${vector(after.weights[unit])}]`),
    line(say("bias"), `b ← b + η ${symbol} = ${number(before.biases[unit])} + ${step} = [${number(after.biases[unit])}]`),
  ];
}

function mistake(scene, unit) {
  const { targets, activations, deltas } = scene.pose.update;
  const [t, s] = [targets[unit], activations[0][unit]];
  if (setting(scene, "rule") !== "output") return { symbol: "y", test: line(say("mistake"), `y s = ${factor(t)}×${factor(s)} ≤ 0`) };
  return { symbol: "(y − o)", test: line(say("mistake"), `s ${s > 0 ? "> 0 ⇒ o = 1" : "≤ 0 ⇒ o = −1"},  y − o = ${number(deltas[0][unit])}`) };
}

function primal(scene) {
  const { update } = scene.pose;
  const unit = update.deltas[0].findIndex((delta) => delta !== 0);
  const { symbol, test } = mistake(scene, unit);
  return [
    rowLine(update, "y"),
    update.targets.length > 1 && prose(say("unit"), say("oneOfUnits", unit + 1)),
    line(say("score"), `s = w·x + b = ${weightedSum(update.before.layers[0], unit, update.inputs)} = [${number(update.activations[0][unit])}]`),
    test,
    correction(scene, 0, unit, { symbol, inputs: update.inputs }),
  ];
}

const biasOf = (weights) => (weights.biases ?? weights.layers[0].biases)[0];

function dual(scene) {
  const { recording: { data, sample }, run, pose: { update, weights } } = scene;
  const { row, before, rate } = update;
  const sign = (j) => (data.points[sample.order[j]][2] === sample.classes[1] ? 1 : -1);
  const terms = before.alpha.flatMap((alpha, j) => (alpha && run.gram ? [`${number(alpha)}×${factor(sign(j))}×${factor(run.gram[j][row])}`] : []));
  const sum = run.gram ? ` = ${abridge(terms, " + ", 4) || 0} + ${factor(biasOf(before))}` : "";
  const { symbol, test } = mistake(scene, 0);
  const [alpha, twice] = [`α_{${row + 1}}`, symbol === "y" ? "" : "2×"];
  return [
    line(say("score"), `s = Σ α_{j} y_{j} G_{j,${row + 1}} + b${sum} = [${number(update.activations[0][0])}]`),
    test,
    line(say("row", row + 1), `${alpha} ← ${alpha} + ${twice}η = ${number(before.alpha[row])} + ${twice}${number(rate)} = [${number(weights.alpha[row])}]`),
    line(say("bias"), `b ← b + η ${symbol} = ${number(biasOf(before))} + ${number(rate)}×${factor(update.deltas[0][0])} = [${number(biasOf(weights))}]`),
    weights.layers?.length > 0 && line(say("weights"), `w = Σ α_{j} y_{j} x_{j} = [${vector(weights.layers[0].weights[0])}]`),
  ];
}

function stochasticRule(scene) {
  const { update } = scene.pose;
  const [t, o] = [update.targets[0], update.activations[0][0]];
  return [
    rowLine(update, "t"),
    line(say("output"), `o = w·x + b = ${weightedSum(update.before.layers[0], 0, update.inputs)} = [${number(o)}]`),
    line(say("miss"), `t − o = ${number(t)} − ${factor(o)} = [${number(update.deltas[0][0])}]`),
    correction(scene, 0, 0, { symbol: "(t − o)", inputs: update.inputs }),
  ];
}

function batchRule({ pose: { update, weights } }) {
  const { misses, inputs, rate, before: { layers: [before] } } = update;
  const [width, [after]] = [inputs.length / misses.length, weights.layers];
  const terms = misses.map((miss, row) => `${factor(miss)}×${term(inputs.slice(row * width, (row + 1) * width))}`);
  return [
    line(say("rows", update.rows), `t − o = [${vector(misses, 4)}]`),
    line(say("weights"), `w ← w + η Σ (t − o) x = ${vector(before.weights[0])} + ${number(rate)}×(${abridge(terms, " + ", 4)}) = [${vector(after.weights[0])}]`),
    line(say("bias"), `b ← b + η Σ (t − o) = ${number(before.biases[0])} + ${number(rate)}×(${abridge(misses.map(factor), " + ", 4)}) = [${number(after.biases[0])}]`),
  ];
}

// manyRows writes a step from several rows, of which the engine tells the outcome.
function manyRows(scene) {
  const { run, pose: { update, weights } } = scene;
  const { layer = 0, unit = 0, name } = chosenUnit(scene) ?? {};
  const [before, change, after] = [update.before?.layers[layer], update.change?.[layer], weights.layers[layer]];
  const summed = run.model === "delta";
  return [
    line(say("rows", update.rows), `${say("meanError")} = [${number(update.loss)}],  η = ${number(update.rate)}`),
    summed ? line(say("rule"), "Δw = η Σ (t − o) x,  Δb = η Σ (t − o)") : prose(say("rule"), say(`moves.${run.optimizer}`)),
    run.name === "lambda" && line(say("penalty"), "E = λ mean(E_{k}) + (1 − λ) Σ w²"),
    run.name === "anneal" && prose(say("run.anneal"), say("shaken")),
    before && [
      line(name ? say("into", name) : say("weights"), `w + Δw = ${vector(before.weights[unit])} + ${term(change.weights[unit])} = [${vector(after.weights[unit])}]`),
      line(say("bias"), `b + Δb = ${number(before.biases[unit])} + ${factor(change.biases[unit])} = [${number(after.biases[unit])}]`),
    ],
  ];
}

const functions = { sigmoid: "σ", tanh: "tanh", relu: "relu", identity: "" };

// slope returns an activation's slope at its output a, as a symbol or with a number for a.
function slope(activation, a) {
  return { sigmoid: `${a}(1 − ${a}) `, tanh: `(1 − ${a}²) `, relu: `(${a} > 0) `, identity: "" }[activation];
}

function backpropagation(scene) {
  const { update } = scene.pose;
  const { activations, deltas, targets, before: { layers } } = update;
  const [{ layer, unit, name }, last] = [chosenUnit(scene), layers.length - 1];
  const inputsOf = (l) => (l === 0 ? update.inputs : activations[l - 1]);
  const forward = (l, u, symbol) => line(say("forwardAt", unitName(layers, l, u)),
    `${symbol} = ${functions[layers[l].activation]}(${weightedSum(layers[l], u, inputsOf(l))}) = [${number(activations[l][u])}]`);
  const [o, h, output] = [factor(activations[last][0]), factor(activations[layer][unit]), unitName(layers, last, 0)];
  const [outer, inner] = [layers[last].activation, layers[layer].activation];
  const blame = products(layers[layer + 1].weights.map((row) => row[unit]), deltas[layer + 1]);
  return [
    rowLine(update, "t"),
    forward(layer, unit, "h"),
    forward(last, 0, "o"),
    line(say("miss"), `E = ½ Σ (t − o)² = [${number(update.loss)}]`),
    line(say("backAt", output), `δ_{o} = ${slope(outer, "o")}(t − o) = ${slope(outer, o)}(${number(targets[0])} − ${o}) = [${number(deltas[last][0])}]`),
    line(say("backAt", name), `δ_{h} = ${slope(inner, "h")}Σ w δ = ${slope(inner, h)}(${blame}) = [${number(deltas[layer][unit])}]`),
    correction(scene, last, 0, { symbol: "δ_{o}", inputs: inputsOf(last), input: "h", label: say("into", output) }),
    correction(scene, layer, unit, { symbol: "δ_{h}", inputs: inputsOf(layer), input: layer ? "h" : "x", label: say("into", name) }),
  ];
}

function step(scene) {
  const { run, pose: { update, weights } } = scene;
  if (run.model === "perceptron") return weights.alpha ? dual(scene) : primal(scene);
  if (update.misses) return batchRule(scene);
  if (!update.deltas || run.model === "mlp") return manyRows(scene);
  return run.model === "delta" ? stochasticRule(scene) : backpropagation(scene);
}

function unitWeights({ layers, alpha }) {
  if (alpha) return line(say("weights"), `α = [${vector(alpha, 6)}]`);
  return layers?.length === 1 && line(say("weights"), `w = [${vector(layers[0].weights[0])}],  b = [${number(layers[0].biases[0])}]`);
}

export function arithmetic(scene) {
  const { update, updates, ended, weights } = scene.pose;
  return [
    update ? step(scene) : unitWeights(weights),
    !update && !ended && prose(say("start"), say(scene.frame.step ? "stillReading" : "startHint")),
    ended && prose(say("end"), `${updates ? say("afterUpdates", count(updates)) : ""}${ending(scene)}`),
  ];
}
