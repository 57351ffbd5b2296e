// The choice of data set.
import { byId, html, refill, svg } from "./dom.js";
import { scale } from "./figures/axes.js";
import { marker } from "./figures/marks.js";
import { catalog, change, isCurve, lessonOf, on, shown, state, suits } from "./session.js";
import { say } from "./words.js";

function thumbnail(data) {
  const size = 30;
  const [x, y] = [scale(data.window[0], [0, size]), scale(data.window[1], [size, 0])];
  const radius = data.points.length > 10 ? 1.2 : 2.6;
  const paths = (isCurve(data) ? [""] : data.classes).map((_, index) => {
    const d = data.points.filter((point) => point[2] === index).map(([a, b]) => marker(isCurve(data) ? 1 : index, x(a), y(b), radius));
    return svg("path", { class: `solid ${isCurve(data) ? "ink" : `class${index}`}`, d: d.join("") });
  });
  return svg("svg", { width: size, height: size, "aria-hidden": true }, paths);
}

function choice(data) {
  const attributes = { id: `data-${data.name}`, "aria-pressed": data.name === shown.state.data, click: () => change({ data: data.name }) };
  return html("button", attributes, thumbnail(data), say(`data.${data.name}`));
}

let own; // as the server last checked it, since a link may hold anything

on("lesson", () => {
  if (shown.state.data === "own") state.own = own = shown.recording.data;
  const all = own ? [...catalog.datasets, { ...own, name: "own" }] : catalog.datasets;
  refill(byId("datasets"), all.filter((data) => suits(lessonOf(shown.state.lesson), data)).map(choice));
});
