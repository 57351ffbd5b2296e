// Adding, drawing and erasing points.
import { byId, html, refill, setText, svg } from "./dom.js";
import { marker } from "./figures/marks.js";
import { END, announce, catalog, change, isCurve, on, shown, state } from "./session.js";
import { say } from "./words.js";

const ERASER = -1;
let tool = 0; // the class of new points

// draft is the points in the middle of a stroke, before the server has seen them.
export let draft;

// A quick second click may come before the answer to the first.
const currentPoints = () => (state.data === "own" ? state.own : shown.recording.data).points;

function commit(points) {
  if (points.length > catalog.limits.points) announce("problem", say("tooManyPoints", catalog.limits.points));
  else change({ data: "own", own: { ...shown.recording.data, points }, step: END });
}

const side = (axis) => shown.recording.data.window[axis][1] - shown.recording.data.window[axis][0];

// tidy rounds a coordinate to about a pixel, which keeps the arithmetic readable.
const tidy = (value, axis) => Number(value.toFixed(Math.max(0, Math.ceil(-Math.log10(side(axis) / 100)))));

const without = (points, [x, y]) => points.filter(([a, b]) => Math.hypot((a - x) / side(0), (b - y) / side(1)) > 0.04);

// drawnOver replaces the part of a curve that a stroke has crossed.
function drawnOver(points, stroke) {
  const gap = side(0) / 45;
  const across = stroke.map(([x]) => x);
  const kept = points.filter(([x]) => x < Math.min(...across) - gap / 2 || x > Math.max(...across) + gap / 2);
  const columns = new Map(stroke.map(([x, y]) => [Math.round(x / gap), [x, y, 0]]));
  return [...kept, ...columns.values()].sort(([a], [b]) => a - b);
}

function edited(stroke) {
  if (tool === ERASER) return stroke.reduce(without, currentPoints());
  if (isCurve(shown.recording.data)) return drawnOver(currentPoints(), stroke);
  return [...currentPoints(), [...stroke.at(-1), tool]];
}

// makeEditable lets a pointer edit a plot. axes returns the plot's present scales.
export function makeEditable(plot, axes) {
  let stroke;
  const follow = (event) => {
    const box = plot.getBoundingClientRect();
    const place = axes().placeAt(event.clientX - box.left, event.clientY - box.top);
    if (!stroke || !place) return;
    stroke.push(place.map(tidy));
    draft = edited(stroke);
    announce("frame");
  };
  const finish = ({ type }) => {
    const points = draft;
    stroke = draft = undefined;
    if (points && type === "pointerup") commit(points);
    else announce("frame");
  };
  plot.classList.add("editable");
  plot.classList.toggle("drawable", isCurve(shown.recording.data));
  plot.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    plot.setPointerCapture(event.pointerId);
    stroke = [];
    follow(event);
  });
  plot.addEventListener("pointermove", follow);
  plot.addEventListener("pointerup", finish);
  plot.addEventListener("pointercancel", finish);
}

byId("add-point").addEventListener("submit", (event) => {
  event.preventDefault();
  const place = [byId("new-x").valueAsNumber, byId("new-y").valueAsNumber];
  commit(tool === ERASER ? without(currentPoints(), place) : [...currentPoints(), [...place, tool]]);
});

function toolButton(value, ...label) {
  const click = () => {
    tool = value;
    showTools();
  };
  return html("button", { id: `tool${value}`, "aria-pressed": tool === value, click }, label);
}

function showTools() {
  const { data } = shown.recording;
  if (tool >= data.classes.length) tool = 0;
  const sample = (index) => svg("svg", { width: 12, height: 12, "aria-hidden": true }, svg("path", { class: `solid class${index}`, d: marker(index, 6, 6.5, 4.5) }));
  refill(
    byId("tools"),
    isCurve(data) ? toolButton(0, say("draw")) : data.classes.map((name, index) => toolButton(index, sample(index), name)),
    toolButton(ERASER, say("erase")),
    html("button", { id: "clear", click: () => commit([]) }, say("clear")),
  );
  setText(byId("edit-hint"), say(isCurve(data) ? "drawHint" : "clickHint"));
  setText(byId("place"), say(tool === ERASER ? "erase" : "add"));
  [byId("new-x").placeholder, byId("new-y").placeholder] = data.axes;
}

on("lesson", showTools);
