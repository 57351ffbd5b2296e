// The lesson's controls. Each is a flag of `percept train`.
import { byId, html, refill, setChoices } from "./dom.js";
import { change, on, shown, state } from "./session.js";
import { choiceName, say } from "./words.js";

function set(flag, value) {
  // Another model has other flags, and other good values for those that it shares.
  change({ settings: flag === "model" ? { model: value } : { ...state.settings, [flag]: value } });
}

function select({ flag, choices }) {
  const element = html("select", { id: `set-${flag}`, change: () => set(flag, element.value) });
  return setChoices(element, choices.map((value) => [value, choiceName(flag, value)]));
}

function slider({ flag, choices }) {
  const box = html("input", { id: `set-${flag}`, type: "number", step: "any", min: 0, change: () => set(flag, box.value) });
  const slide = () => {
    box.value = choices[range.value];
    set(flag, box.value);
  };
  const range = html("input", { id: `slide-${flag}`, type: "range", max: choices.length - 1, "aria-label": say(`flag.${flag}`), input: slide });
  return html("div", { class: "slider" }, range, box);
}

function showValue({ flag, value, choices, number }) {
  byId(`set-${flag}`).value = value;
  if (!number) return;
  const stop = choices.findLastIndex((choice) => Number(choice) <= Number(value));
  Object.assign(byId(`slide-${flag}`), { value: Math.max(stop, 0), ariaValueText: value });
}

let built; // controls stay in place while they can, since one may be in the middle of a drag

on("lesson", () => {
  const { controls } = shown.recording;
  const labels = controls.map(({ flag }) => say(`flag.${flag}`));
  if (built !== String(labels)) {
    built = String(labels);
    refill(byId("settings"), controls.map((control, i) => [
      html("label", { for: `set-${control.flag}`, title: `--${control.flag}` }, labels[i]),
      control.number ? slider(control) : select(control),
    ]));
  }
  controls.forEach(showValue);
});
