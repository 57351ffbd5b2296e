// Each run's error by epoch. What is still to come is faint.
import { svg } from "../dom.js";
import { number } from "../format.js";
import { runName } from "../status.js";
import { say } from "../words.js";
import { makeAxes, polyline, ticks } from "./axes.js";
import { legend, lineEntry, marker, runLine } from "./marks.js";

// logarithmic returns a scale for some errors, which shows at most eight powers of ten.
function logarithmic(values) {
  const high = Math.log10(Math.max(...values, 1e-9)) + 0.1;
  const low = Math.max(Math.log10(Math.min(...values.filter((v) => v > 0), 10 ** (high - 1))) - 0.1, Math.min(high - 8, -3));
  const powers = ticks([low, high], 5, 1);
  const yTicks = high - low > 2 ? powers : ticks([low - 1, high], 5, 1).flatMap((p) => [p, p + Math.log10(3)]).filter((v) => v >= low && v <= high);
  return { range: [low, high], place: (v) => Math.max(Math.log10(v), low), yTicks, yText: (v) => number(10 ** v, 1) };
}

const shares = { range: [-0.04, 1.04], place: (v) => v, yTicks: [0, 0.25, 0.5, 0.75, 1], yText: (v) => `${100 * v}%` };

export function losses({ frame }, width, runs) {
  const all = runs.flatMap(({ curves }) => [...curves.training, ...curves.validation, ...curves.others.flat()]);
  const { range, place, ...yAxis } = runs[0].model === "perceptron" ? shares : logarithmic(all.map(([, loss]) => loss));
  const epochs = [0, Math.max(...all.map(([epoch]) => epoch), 1)];
  const height = width > 700 ? 150 : 240;
  const axes = makeAxes([epochs, range], [say("epochs"), ""], width, { height, left: 42, xTicks: ticks(epochs, width / 60, 1), ...yAxis });
  const path = (curve) => polyline(curve.map(([epoch, loss]) => axes.at([epoch, place(loss)])));

  const lines = runs.map(({ curves, validates }, index) => {
    const { epoch, returned, loss, validation } = frame.runs[index];
    const past = (curve) => path(returned ? curve : curve.filter(([at]) => at <= epoch));
    const now = validation ?? loss;
    const held = curves.validation.length > 0;
    return [
      [curves.training, curves.validation].map((curve) => svg("path", { class: `line thin faint run${index}`, d: path(curve) })),
      curves.others.map((curve) => svg("path", { class: `line thin other run${index}`, d: past(curve) })),
      held ? [svg("path", { class: `line thin held run${index}`, d: past(curves.training) }), runLine(index, past(curves.validation))] : runLine(index, past(curves.training), runs.length > 3 ? "fine" : ""),
      now !== null && svg("path", { class: `mark run${index}`, d: marker(1, ...axes.at([epoch, place(now)]), returned && validates ? 6 : 4.5) }),
    ];
  });

  const entries = runs.length > 1 ? runs.map((run, index) => ({ name: runName(run), size: 22, sample: (x, y) => runLine(index, `M${x} ${y}h22`) })) : [];
  const restarted = runs.findIndex(({ curves }) => curves.others.length > 0);
  if (restarted >= 0) entries.push(lineEntry(say("otherStarts"), `thin other run${restarted}`));
  if (runs[0].curves.validation.length) entries.push(lineEntry(say("heldOut"), "ink"), lineEntry(say("trains"), "ink thin held"));
  const key = legend(entries, axes.box.x, axes.height, width);
  return { height: key.height, nodes: [axes.nodes, lines, key.nodes] };
}
