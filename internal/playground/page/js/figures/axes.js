import { svg } from "../dom.js";
import { number } from "../format.js";

export const scale = ([low, high], [from, to]) => (value) => from + ((value - low) / (high - low)) * (to - from);

export const pixel = (x) => Math.round(Math.min(Math.max(x, -1e5), 1e5) * 10) / 10;

export const polyline = (places) => places.map(([x, y], i) => `${i ? "L" : "M"}${pixel(x)} ${pixel(y)}`).join("");

export const label = (x, y, text, kind = "") => svg("text", { x: pixel(x), y: pixel(y), class: kind }, text);

// spreadOver returns the path of values that are evenly spaced across a box.
export const spreadOver = (values, box, y) => polyline(values.map((v, i) => [box.x + (box.width * i) / (values.length - 1), y(v)]));

export const clip = (box, ...nodes) => svg("svg", { ...box, viewBox: Object.values(box).join(" ") }, nodes);

// ticks returns round values in a range: at most so many, and no closer than least.
export function ticks([low, high], most, least = 0) {
  const rough = Math.max((high - low) / most, least);
  const step = [1, 2, 5, 10].map((m) => m * 10 ** Math.floor(Math.log10(rough))).find((size) => size >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

// makeAxes lays out a chart of a window, with room for its ticks and the names of its axes.
export function makeAxes(window, names, width, { height, left = 38, xTicks, yTicks, yText = number } = {}) {
  const [top, right] = [6, width - 4];
  const bottom = top + (height ?? Math.min(right - left, 420));
  const [x, y] = [scale(window[0], [left, right]), scale(window[1], [bottom, top])];
  const [across, up] = [xTicks ?? ticks(window[0], Math.max((right - left) / 36, 3)), yTicks ?? ticks(window[1], Math.max((bottom - top) / 32, 3))];
  const box = { x: left, y: top, width: right - left, height: bottom - top };
  const rules = [...across.map((v) => `M${pixel(x(v))} ${top}V${bottom}`), ...up.map((v) => `M${left} ${pixel(y(v))}H${right}`)];
  return {
    x, y, box,
    height: bottom + 32,
    at: ([a, b]) => [x(a), y(b)],
    placeAt: (px, py) => px >= left && px <= right && py >= top && py <= bottom && [scale([left, right], window[0])(px), scale([bottom, top], window[1])(py)],
    nodes: [
      svg("path", { class: "rule", d: rules.join(""), "stroke-opacity": 0.6 }),
      svg("rect", { class: "rule", ...box }),
      across.map((v) => label(x(v), bottom + 13, number(v), x(v) > right - 12 && Math.abs(v) >= 100 ? "end" : "")),
      up.map((v) => label(left - 4, y(v) + 4, yText(v), "end")),
      label((left + right) / 2, bottom + 27, names[0]),
      svg("text", { transform: `translate(6 ${(top + bottom) / 2}) rotate(-90)` }, names[1]),
    ],
  };
}
