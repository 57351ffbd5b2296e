// The list of lessons, and the words above the one that is open.
import { byId, html, refill, setText } from "./dom.js";
import { count } from "./format.js";
import { END, catalog, change, lessonOf, on, shown, startOf } from "./session.js";
import { say } from "./words.js";

function tab({ name }) {
  const current = name === shown.state.lesson ? "page" : undefined;
  return html("a", { id: `lesson-${name}`, href: `#lesson=${name}`, "aria-current": current }, say(`${name}.tab`));
}

function suggestion(lesson, { name, data = lesson.data, settings = {} }) {
  const click = () => change({ ...startOf(lesson), data, settings, step: END });
  return html("button", { id: `try-${name}`, click }, say(`try.${name}`));
}

function notices({ data, sample, runs, epochs }) {
  const leftOut = data.points.length - sample.order.length;
  if (runs.length === 0) return [say(data.classes.length ? "needClasses" : "needCurve")];
  return [epochs && say("fewerEpochs", count(epochs)), leftOut && say("leftOut", leftOut)].filter(Boolean);
}

on("lesson", () => {
  const lesson = lessonOf(shown.state.lesson);
  refill(byId("lessons"), catalog.lessons.map(tab));
  const [list, current] = [byId("lessons"), byId(`lesson-${lesson.name}`)];
  list.scrollLeft = current.offsetLeft - (list.clientWidth - current.offsetWidth) / 2;
  document.title = `${say(`${lesson.name}.tab`)} · percept ${say("playground")}`;
  setText(byId("title"), say(`${lesson.name}.title`));
  setText(byId("lead"), say(`${lesson.name}.lead`));
  refill(byId("tries"), lesson.tries?.map((idea) => suggestion(lesson, idea)));
  setText(byId("notice"), notices(shown.recording).join(" "));
});
