// A link holds the state in its fragment, which a browser keeps to itself.
import { catalog, lessonOf, startOf } from "./session.js";
import { say } from "./words.js";

const places = ["step", "run", "unit"];

export function linkTo(state) {
  const fields = new URLSearchParams({ lesson: state.lesson, data: state.data, ...state.settings });
  for (const name of places.filter((place) => state[place])) fields.set(name, state[name]);
  if (state.data === "own") fields.set("points", pack(state.own));
  return `#${fields}`;
}

export function stateOf(link) {
  const { lesson, data, points, ...settings } = Object.fromEntries(new URLSearchParams(link.slice(1)));
  const state = { ...startOf(lessonOf(lesson)), settings };
  for (const name of places) {
    state[name] = Math.max(parseInt(settings[name], 10) || 0, 0);
    delete settings[name];
  }
  if (data === "own") return { ...state, data, own: unpack(points) };
  return catalog.datasets.some((set) => set.name === data) ? { ...state, data } : state;
}

function pack({ axes, target, classes, window, points }) {
  const bytes = new TextEncoder().encode(JSON.stringify({ axes, target, classes, window, points }));
  return btoa(String.fromCharCode(...bytes)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function unpack(text) {
  try {
    const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch (cause) {
    throw new Error(say("brokenLink"), { cause });
  }
}
