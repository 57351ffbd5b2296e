// The dialog of files to take away.
import { post } from "./api.js";
import { copyFrom } from "./clipboard.js";
import { byId, html, refill, setChoices, setText } from "./dom.js";
import { picture } from "./picture.js";
import { focusOn, setup, shown } from "./session.js";
import { runChoices } from "./status.js";
import { say } from "./words.js";

async function save(name) {
  setText(byId("download-problem"), "");
  try {
    const blob = name === "picture.svg" ? picture() : await (await post(`download/${name}`, { ...setup(), run: shown.state.run })).blob();
    const href = URL.createObjectURL(blob);
    html("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    setText(byId("download-problem"), error.message);
  }
}

function show() {
  const run = shown.recording.runs[shown.state.run];
  const offered = {
    "picture.svg": true,
    "points.percept": run && run.stop !== "diverged",
    "trace.csv": run?.updates,
    "train.sh": run,
    "points.csv": run,
    "validation.csv": run?.validates,
  };
  const button = (name) => html("button", { "data-file": name, click: () => save(name) }, say(`file.${name}`), html("small", {}, name));
  refill(byId("files"), Object.keys(offered).filter((name) => offered[name]).map(button));
  setChoices(byId("download-run"), runChoices(), shown.state.run);
  refill(byId("command"), run?.command.split(/ (?=--)/).map((flag, i) => [i > 0 && " ", html("span", {}, flag)]));
}

byId("open-downloads").addEventListener("click", () => {
  show();
  byId("downloads").showModal();
});

byId("download-run").addEventListener("change", ({ target }) => {
  focusOn({ run: Number(target.value) });
  show();
});

copyFrom(byId("copy-command"), () => byId("command").textContent);
