// A linear unit's error over its weights, and a run's way down it.
import { svg } from "../dom.js";
import { say } from "../words.js";
import { clip, makeAxes, pixel, polyline } from "./axes.js";
import { contour } from "./contour.js";
import { legend, marker } from "./marks.js";

function contours(errors, box) {
  const depths = errors.map((error) => -error);
  const [deepest, shallowest] = [Math.max(...depths), Math.min(...depths)];
  // The error is quadratic, so levels that grow as squares lie evenly apart.
  const levels = Array.from({ length: 11 }, (_, i) => deepest - (deepest - shallowest) * ((i + 0.6) / 13) ** 2);
  return levels.map((level) => svg("path", { class: "contour class1", d: contour(depths, level, box) }));
}

const cross = (x, y) => svg("path", { class: "line fine ink", d: `M${pixel(x - 4)} ${pixel(y - 4)}l8 8m0 -8l-8 8` });

export function surface({ recording, index, pose }, width) {
  const { window, errors, lowest } = recording.surface;
  const axes = makeAxes(window, recording.data.classes.length ? [say("sliceAxis"), "w₂"] : ["w", "b"], width);
  const places = pose.path.map(axes.at);
  const dot = (x, y) => svg("path", { class: `mark run${index}`, d: marker(1, x, y, 5) });
  const key = legend([{ name: say("lowest"), sample: (x, y) => cross(x + 6, y) }, { name: say("weightsNow"), sample: (x, y) => dot(x + 6, y) }], axes.box.x, axes.height, width);
  const way = [
    svg("path", { class: `line run${index} ${places.length > 60 ? "fine" : ""}`, d: polyline(places) }),
    places.length <= 60 && svg("path", { class: `solid run${index}`, d: places.map(([x, y]) => marker(1, x, y, 2.4)).join("") }),
  ];
  return { height: key.height, nodes: [axes.nodes, clip(axes.box, contours(errors, axes.box), way, dot(...places.at(-1)), cross(...axes.at(lowest))), key.nodes] };
}
