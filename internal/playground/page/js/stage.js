// The cards that a lesson is shown on. They are built once for a recording, and drawn for each frame.
import { arithmetic, hiddenUnits } from "./arithmetic.js";
import { byId, html, present, refill, setChoices, setText, svg } from "./dom.js";
import { draft, makeEditable } from "./editor.js";
import { gram } from "./figures/gram.js";
import { losses } from "./figures/losses.js";
import { swatch } from "./figures/marks.js";
import { network } from "./figures/network.js";
import { plot } from "./figures/plot.js";
import { surface } from "./figures/surface.js";
import { number } from "./format.js";
import { isPlaying } from "./player.js";
import { focusOn, lessonOf, on, shown } from "./session.js";
import { runChoices, runName, standing } from "./status.js";
import { say } from "./words.js";

// scene is all that a figure of one run is drawn from.
function scene(index = shown.state.run) {
  const { recording, frame, state } = shown;
  return { recording, frame, index, run: recording.runs[index], pose: frame.runs[index], unit: state.unit, draft };
}

function figureCard(span, title, figure, { index, status, keyed }) {
  const [canvas, line] = [svg("svg", { class: "figure", role: "img" }), html("p", { class: "status hint" })];
  const card = {
    canvas,
    element: html("section", { class: `card span${span}` }, html("h2", { class: "heading" }, keyed && swatch(index), html("span", {}, title)), line, canvas),
    draw(width) {
      const { nodes, height, axes } = figure(scene(index), width);
      card.axes = axes;
      setText(line, status(scene(index)));
      canvas.ariaLabel = `${title}: ${line.textContent}`;
      canvas.setAttribute("height", height);
      canvas.replaceChildren(...present(nodes));
    },
  };
  return card;
}

function plotCard(span, title, options) {
  const card = figureCard(span, title, plot, { status: standing, ...options });
  makeEditable(card.canvas, () => card.axes);
  return card;
}

function networkCard(span) {
  const card = figureCard(span, say("network"), network, { status: ({ pose }) => say(pose.update?.deltas ? "signalsKey" : "networkKey") });
  card.canvas.addEventListener("pointerdown", ({ target }) => {
    const unit = target.closest("[data-unit]")?.dataset.unit;
    if (unit) focusOn({ unit: Number(unit) });
  });
  return card;
}

function chooser(name, choices) {
  const select = html("select", { id: `choose-${name}`, "aria-label": say(name), change: () => focusOn({ [name]: Number(select.value) }) });
  return choices.length > 1 && setChoices(select, choices, shown.state[name]);
}

// arithmeticCard explains one run, or without an index, the one that the user chooses.
function arithmeticCard(span, index) {
  const list = html("dl", { class: "arithmetic" });
  const title = index === undefined ? say("thisStep") : say("thisStepOf", runName(scene(index).run));
  const units = hiddenUnits(scene(index).pose.weights).map(({ name }, i) => [i, name]);
  const choosers = index === undefined && [chooser("run", runChoices()), chooser("unit", units)];
  return {
    element: html("section", { class: `card span${span}` }, html("h2", { class: "heading" }, html("span", {}, title), choosers), list),
    draw: () => refill(list, arithmetic(scene(index))),
  };
}

function lossCard(span, runs) {
  const perceptron = runs[0].model === "perceptron";
  const figure = (all, width) => losses(all, width, perceptron ? runs.slice(0, 1) : runs);
  const card = figureCard(span, say(perceptron ? "corrections" : "loss"), figure, { status: () => say(perceptron ? "correctionsKey" : "lossKey") });
  card.element.classList.add("losses");
  return card;
}

const layouts = {
  dual: (runs) => [
    plotCard(4, say(runs[0].name === "kernel" ? "boundary" : "hyperplane"), { index: 0 }),
    figureCard(4, say("gram"), gram, { index: runs.length - 1, status: ({ run }) => say(run.gram ? "gramKey" : "noGram") }),
    lossCard(4, runs),
    runs.map((_, index) => arithmeticCard(12 / runs.length, index)),
  ],
  surface: (runs) => [
    runs.map((run, index) => figureCard(4, runName(run), surface, { index, keyed: true, status: standing })),
    plotCard(4, say("bothFits"), { status: ({ recording }) => say("limit", number(recording.surface.limit)) }),
    runs.map((_, index) => arithmeticCard(6, index)),
    lossCard(12, runs),
  ],
  network: (runs) => (runs[0].updates === 0
    ? [plotCard(6, say("output")), arithmeticCard(6)]
    : [networkCard(8), plotCard(4, say("output")), arithmeticCard(8), lossCard(4, runs)]),
  grid: (runs) => [runs.map((run, index) => plotCard(6, runName(run), { index, keyed: true })), lossCard(6, runs), arithmeticCard(6)],
  compare: (runs) => [
    runs.map((run, index) => plotCard(runs.length > 3 ? 3 : 4, runName(run), { index, keyed: true })),
    runs.length === 2 ? [lossCard(4, runs), runs.map((_, index) => arithmeticCard(6, index))] : [lossCard(6, runs), arithmeticCard(6)],
  ],
};

let cards = [];

function draw() {
  const widths = cards.map(({ canvas }) => canvas?.getBoundingClientRect().width); // first, so that the page is laid out once
  for (const [i, card] of cards.entries()) card.draw(widths[i]);
}

function build() {
  const { runs } = shown.recording;
  cards = runs.length ? layouts[lessonOf(shown.state.lesson).view](runs).flat(2) : [plotCard(4, say("data"))];
  refill(byId("stage"), cards.map(({ element }) => element));
}

on("lesson", build);
on("focus", build);
on("frame", () => {
  draw();
  if (!isPlaying()) setText(byId("spoken"), `${byId("position").textContent}. ${standing(scene())}`);
});

addEventListener("resize", draw);
