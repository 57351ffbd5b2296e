// Bringing a CSV file. The server reads it; this is the choice of its columns.
import { ask } from "./api.js";
import { byId, html, refill, setChoices, setText } from "./dom.js";
import { count } from "./format.js";
import { announce, catalog, change, lessonOf, startOf, state, suits } from "./session.js";
import { say } from "./words.js";

const dialog = byId("upload");
let file, reading, request;

async function read(choice) {
  request?.abort();
  request = new AbortController();
  const { signal } = request;
  const query = new URLSearchParams({ name: file.name, encoding: byId("encoding").value, ...choice });
  byId("use-upload").disabled = true;
  setText(byId("upload-problem"), "");
  setText(byId("upload-summary"), say("reading"));
  try {
    show(await ask(`csv?${query}`, file, signal));
  } catch (error) {
    if (signal.aborted) return;
    setText(byId("upload-summary"), "");
    setText(byId("upload-problem"), error.message);
  }
}

function show(answer) {
  reading = answer;
  const { columns, rows, usable, notes, data } = answer;
  const those = (kind) => columns.flatMap((column, position) => (column[kind] ? [[position, column.name]] : []));
  setChoices(byId("across"), those("number"), answer.across);
  setChoices(byId("up"), those("number"), answer.up);
  setChoices(byId("class"), [...those("classes"), [-1, say("noClass")]], answer.class);
  byId("standardise").checked = answer.standardise;
  const sentences = [
    say("rowsRead", count(rows)),
    usable < rows && say("rowsMissing", count(rows - usable)),
    data.points.length < usable && say("rowsSampled", data.points.length),
  ];
  setText(byId("upload-summary"), sentences.filter(Boolean).join(" "));
  refill(byId("upload-notes"), notes?.slice(0, 5).map((note) => html("li", {}, note)));
  byId("use-upload").disabled = false;
}

byId("bring").addEventListener("click", () => byId("file").click());

byId("file").addEventListener("change", ({ target }) => {
  [file] = target.files;
  target.value = ""; // so that the same file can be chosen again
  if (file.size > catalog.limits.upload) {
    announce("problem", say("tooLarge", file.name, catalog.limits.upload / 2 ** 20));
    return;
  }
  for (const id of ["across", "up", "class", "upload-notes"]) refill(byId(id));
  setText(byId("upload-title"), file.name);
  dialog.showModal();
  read({});
});

dialog.addEventListener("change", ({ target }) => {
  const chosen = { across: byId("across").value, up: byId("up").value, class: byId("class").value, standardise: byId("standardise").checked };
  read(target.id === "encoding" ? {} : chosen);
});

byId("use-upload").addEventListener("click", () => {
  dialog.close();
  const elsewhere = !suits(lessonOf(state.lesson), reading.data) && startOf(lessonOf("free"));
  change({ ...elsewhere, data: "own", own: reading.data });
});
