// The points, and what a model makes of the space around them.
import { svg } from "../dom.js";
import { say } from "../words.js";
import { clip, label, makeAxes, polyline, scale, spreadOver } from "./axes.js";
import { contour } from "./contour.js";
import { legend, lineEntry, marker, runLine } from "./marks.js";

function regions({ recording, pose }, axes, outlined) {
  const strongest = Math.max(...pose.field.map((lead) => Math.max(...lead)));
  const bands = pose.field.map((lead, i) => [0, 0.3, 0.65].map((share) =>
    svg("path", { class: `region class${recording.sample.classes[i]}`, d: contour(lead, share * strongest, axes.box) })));
  return [bands, outlined && bands.map(([whole]) => svg("path", { class: "line thin ink", d: whole.getAttribute("d") }))];
}

// chord returns a map to pixels from places along the line w·x + b = 0, and out from it the way that w points.
function chord({ weights: [[w1, w2]], biases: [b] }, window, axes) {
  const middle = window.map(([low, high]) => (low + high) / 2);
  const slopes = [w1 / (axes.x(1) - axes.x(0)), w2 / (axes.y(1) - axes.y(0))]; // for each pixel
  const steepness = Math.hypot(...slopes);
  if (steepness === 0) return undefined;
  const [dx, dy] = slopes.map((slope) => slope / steepness);
  const [distance, [x, y]] = [(w1 * middle[0] + w2 * middle[1] + b) / steepness, axes.at(middle)];
  return (along, out) => [x + (out - distance) * dx - along * dy, y + (out - distance) * dy + along * dx];
}

const isFlat = ({ run, pose }) => run?.model === "perceptron" && pose.weights.layers?.[0]?.biases.length === 1;

function hyperplane({ recording, pose }, axes) {
  const [before, now] = [pose.update?.before, pose.weights].map((weights) => weights && chord(weights.layers[0], recording.data.window, axes));
  const across = (place) => polyline([place(-1000, 0), place(1000, 0)]);
  return [
    before && svg("path", { class: "line ghost", d: across(before) }),
    now && [
      svg("path", { class: "line ink", d: across(now) + polyline([now(60, 0), now(60, 20)]) }),
      svg("path", { class: "solid ink", d: polyline([now(56, 19), now(60, 28), now(64, 19)]) }),
      label(now(72, 24)[0], now(72, 24)[1] + 4, "w", "strong halo"),
    ],
  ];
}

// unitCurves shows, along the bottom, the hidden units' outputs of which the curve is a weighted sum.
function unitCurves(units, { box }) {
  const y = scale([-1, 1], [box.y + box.height - 3, box.y + box.height - 26]);
  return units.map((values) => svg("path", { class: "line thin faint ink", d: spreadOver(values, box, y) }));
}

function model(scene, axes) {
  const { recording: { data, surface }, frame, index, pose } = scene;
  const compared = surface ? frame.runs.map((other, i) => [i, other]) : [[index, pose]];
  if (data.classes.length === 0) {
    const curves = compared.map(([i, { field }]) => [i, spreadOver(field[0], axes.box, axes.y)]);
    if (surface) return curves.map(([i, d]) => runLine(i, d));
    return [frame.runs.length > 1 && pose.units && unitCurves(pose.units[0], axes), svg("path", { class: `line run${index}`, d: curves[0][1] })];
  }
  if (surface) return compared.map(([i, { field }]) => runLine(i, contour(field[1], 0, axes.box)));
  return [regions(scene, axes, !isFlat(scene)), isFlat(scene) && hyperplane(scene, axes)];
}

function points({ recording: { data, sample, surface }, pose, draft }, axes) {
  const all = draft ?? data.points;
  const radius = all.length > 60 ? 3.2 : all.length > 8 || data.classes.length === 0 ? 4 : 6.5;
  const rows = new Map(pose && !draft ? sample.order.map((point, row) => [point, row]) : []);
  return all.map((point, i) => {
    const [row, [x, y]] = [rows.get(i), axes.at(point)];
    const role = rows.size && row === undefined ? "unused" : row >= sample.training ? "hollow" : !surface && pose?.wrong.includes(row) ? "wrong" : "";
    const current = pose?.update?.deltas && pose.update.row === row;
    const shape = data.classes.length ? { class: `mark class${point[2]} ${role}`, d: marker(point[2], x, y, radius) } : { class: `mark ink ${role}`, d: marker(1, x, y, radius - 1) };
    return [
      svg("path", shape),
      current && svg("circle", { class: "ring", cx: x, cy: y, r: radius + 6 }),
      row !== undefined && all.length <= 8 && data.classes.length > 0 && label(x + radius + 10, y - radius - 4, row + 1, "halo"),
    ];
  });
}

function key(scene) {
  const { recording: { data, sample, surface }, run, pose } = scene;
  const entry = (name, kind, shape = 1) => ({ name, sample: (x, y) => svg("path", { class: kind, d: marker(shape, x + 6, y, 4) }) });
  return [
    ...data.classes.map((name, index) => entry(name, `mark class${index}`, index)),
    ...(sample.order.length > sample.training ? [entry(say("trains"), "mark ink"), entry(say("heldOut"), "mark ink hollow")] : []),
    ...(pose?.update?.deltas ? [entry(say(run.model === "perceptron" ? "mistaken" : "thisRow"), "ring")] : []),
    ...(isFlat(scene) && pose.update ? [lineEntry(say("before"), "ghost")] : []),
    ...(pose?.wrong.length && !surface ? [entry(say("isWrong"), "mark class1 wrong")] : []),
  ];
}

export function plot(scene, width) {
  const { window, axes: names, classes } = scene.recording.data;
  const axes = makeAxes(window, names, width, { height: classes.length || width < 380 ? undefined : 190 + width / 20 });
  const { nodes, height } = legend(key(scene), axes.box.x, axes.height, width);
  const room = classes.length ? 31 : 15; // for a key that comes and goes, so that the page does not jump
  return { axes, height: Math.max(height, axes.height + room), nodes: [axes.nodes, clip(axes.box, scene.run && model(scene, axes)), points(scene, axes), nodes] };
}
