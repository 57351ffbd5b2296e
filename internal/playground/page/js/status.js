// A run in a few words.
import { count, number } from "./format.js";
import { isCurve, shown } from "./session.js";
import { choiceName, say } from "./words.js";

export const runName = (run) => (run.name === "free" ? choiceName("model", run.model) : say(`run.${run.name}`));

export const runChoices = () => shown.recording.runs.map((run, index) => [index, runName(run)]);

export function standing({ recording, run, pose }) {
  if (!run) return "";
  const parts = [
    pose.epoch > 0 ? say("epoch", count(pose.epoch)) : !pose.ended && say("atStart"),
    !isCurve(recording.data) && say("wrong", pose.wrong.length, recording.sample.training),
    run.model !== "perceptron" && pose.loss !== null && pose.validation === null && say("error", number(pose.loss, 2)),
    pose.validation !== null && say("heldError", number(pose.validation, 2)),
    pose.ended && run.stop === "diverged" && say("hasDiverged"),
  ];
  return parts.filter(Boolean).join(" · ");
}

// ending says why a run that has ended did.
export function ending({ run, pose }) {
  if (run.model === "auto") return say("end.auto");
  if (pose.returned) return run.validates ? say("end.best", count(run.kept)) : say("end.kept");
  if (run.stop === "diverged") return say("end.diverged");
  if (run.model === "perceptron") return say(run.stop === "converged" ? "end.clean" : "end.unseparated");
  return say("end.epochs");
}
