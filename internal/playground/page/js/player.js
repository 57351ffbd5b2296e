// Play, pause and step, by button and by key.
import { byId, setText } from "./dom.js";
import { count } from "./format.js";
import { END, on, seek, shown, state } from "./session.js";
import { say } from "./words.js";

let playing; // the animation frame that was asked for

export const isPlaying = () => playing !== undefined;

function pause() {
  cancelAnimationFrame(playing);
  playing = undefined;
  showPlayButton();
}

function play() {
  const { steps } = shown.recording;
  if (state.step >= steps) seek(0);
  let [place, then] = [state.step, performance.now()];
  // Most of the learning comes early, so play starts slowly and gathers pace.
  const stepsPerSecond = () => Math.max(1.5, steps / 150, Math.min(place / 2, steps / 6)) * byId("speed").value;
  const advance = (now) => {
    place += (stepsPerSecond() * Math.min(Math.max(now - then, 0), 200)) / 1000;
    then = now;
    playing = requestAnimationFrame(advance);
    if (place >= steps) pause();
    seek(Math.floor(place));
  };
  playing = requestAnimationFrame(advance);
  showPlayButton();
}

function showPlayButton() {
  const button = byId("play");
  button.dataset.playing = isPlaying();
  button.title = button.ariaLabel = say(isPlaying() ? "pause" : "play");
}

function goTo(step) {
  pause();
  seek(step);
}

const actions = {
  first: () => goTo(0),
  back: () => goTo(state.step - 1),
  play: () => (isPlaying() ? pause() : play()),
  forward: () => goTo(state.step + 1),
  last: () => goTo(END),
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
byId("step").addEventListener("input", ({ target }) => goTo(target.valueAsNumber));

const keys = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "forward", End: "last" };
addEventListener("keydown", (event) => {
  const taken = event.target.closest(event.key === " " ? "dialog, button, select, input:not(#step)" : "dialog, select, input");
  if (!keys[event.key] || taken || event.altKey || event.ctrlKey || event.metaKey || !shown.frame) return;
  event.preventDefault();
  actions[keys[event.key]]();
});

on("change", pause);
on("problem", pause);
on("lesson", showPlayButton);
on("frame", () => {
  const [{ step }, { steps }] = [shown.frame, shown.recording];
  const position = say("position", count(step), count(steps));
  Object.assign(byId("step"), { max: steps, value: state.step, ariaValueText: position });
  setText(byId("position"), position);
  byId("play").ariaDisabled = steps === 0;
  byId("first").ariaDisabled = byId("back").ariaDisabled = step === 0;
  byId("last").ariaDisabled = byId("forward").ariaDisabled = step === steps;
});
