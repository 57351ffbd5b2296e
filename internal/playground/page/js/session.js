// The lesson that the user asked for, and the server's answers about it.
import { ask } from "./api.js";

export const END = 1e9; // a step past any lesson's last

export const catalog = await ask("catalog", {});

// state is what the user has asked for; a link holds all of it.
export const state = {};

// shown is what the page shows: a state that the server accepted, its recording and one frame.
export const shown = { state: undefined, recording: undefined, frame: undefined };

// events has "change" when another lesson is asked for, "lesson" for its recording,
// "focus" for another run or unit, "frame" for a new step, and "problem".
const events = new EventTarget();
export const on = (name, listener) => events.addEventListener(name, (event) => listener(event.detail));
export const announce = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

export const lessonOf = (name) => catalog.lessons.find((lesson) => lesson.name === name) ?? catalog.lessons[0];
export const isCurve = (data) => data.classes.length === 0;
export const suits = (lesson, data) => !lesson.takes || (lesson.takes === "curve") === isCurve(data);

export function startOf(lesson) {
  return { lesson: lesson.name, data: lesson.data, settings: {}, step: 0, run: 0, unit: 0 };
}

export function setup({ lesson, data, own, settings } = shown.state) {
  return { lesson, settings, data: data === "own" ? own : catalog.datasets.find((set) => set.name === data) };
}

let request; // the one under way
let stale = false; // the recording is of another setup

// change asks for another lesson. One that was at its end stays there, to show what the change does.
export function change(changes) {
  const atEnd = shown.recording?.steps > 0 && state.step >= shown.recording.steps;
  Object.assign(state, atEnd && { step: END }, changes);
  announce("change");
  request?.abort();
  request = undefined;
  stale = true;
  catchUp();
}

export function seek(step) {
  state.step = Math.max(0, stale ? step : Math.min(step, shown.recording.steps));
  catchUp();
}

// focusOn changes which run or unit the page explains, which takes no request.
export function focusOn(choice) {
  Object.assign(state, choice);
  Object.assign(shown.state, choice);
  announce("focus");
  announce("frame");
}

// catchUp keeps one request under way until the page shows the state, so that a slow answer skips steps.
async function catchUp() {
  if (!request && (stale || (shown.frame && state.step !== shown.frame.step))) {
    const mine = new AbortController();
    const asked = { ...state };
    request = mine;
    showBusy();
    const answer = await ask(stale ? "lesson" : "frame", { ...setup(asked), step: asked.step }, mine.signal).catch((error) => error);
    if (mine.signal.aborted) return;
    request = undefined;
    if (answer instanceof Error) retreat(answer);
    else accept(asked, answer);
    catchUp();
  }
  showBusy();
}

function showBusy() {
  document.body.ariaBusy = Boolean(request);
  document.body.classList.toggle("training", stale);
}

function accept(asked, answer) {
  const { recording = shown.recording, frame = answer } = answer;
  state.step = Math.min(state.step, recording.steps);
  if (!recording.runs[state.run]) state.run = 0;
  Object.assign(shown, { recording, frame, state: { ...asked, run: state.run, unit: state.unit, step: frame.step } });
  if (stale) {
    stale = false;
    announce("lesson");
  }
  announce("frame");
}

let fellBack = false;

// retreat goes back to what worked, or once, after a bad link, to the first lesson.
function retreat(error) {
  stale = !shown.state && !fellBack;
  fellBack = true;
  Object.assign(state, shown.state ?? startOf(catalog.lessons[0]));
  if (shown.state) {
    announce("lesson");
    announce("frame");
  }
  announce("problem", error.message);
}
