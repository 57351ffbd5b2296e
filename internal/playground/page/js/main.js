// Starts the page, and keeps its address, language and theme.
import { byId, setText } from "./dom.js";
import { linkTo, stateOf } from "./link.js";
import { announce, change, on, shown } from "./session.js";
import { copyFrom } from "./clipboard.js";
import { isChinese, setLanguage } from "./words.js";
import "./lessons.js";
import "./datasets.js";
import "./settings.js";
import "./player.js";
import "./stage.js";
import "./upload.js";
import "./downloads.js";

function openLink() {
  try {
    change(stateOf(location.hash));
  } catch (error) {
    change(stateOf(""));
    announce("problem", error.message);
  }
}

// Browsers limit how often the address may change, so it waits for a pause.
let addressTimer;
on("frame", () => {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", linkTo(shown.state)), 150);
});
addEventListener("hashchange", () => {
  clearTimeout(addressTimer);
  openLink();
});
copyFrom(byId("copy-link"), () => new URL(linkTo(shown.state), location.href).href);

on("problem", (message) => setText(byId("problem"), message));
for (const action of ["click", "input"]) addEventListener(action, () => setText(byId("problem"), ""), { capture: true });

function speak(language) {
  setLanguage(language);
  Object.assign(byId("language"), isChinese() ? { textContent: "English", lang: "en" } : { textContent: "中文", lang: "zh-CN" });
}

byId("language").addEventListener("click", ({ target }) => {
  localStorage.language = target.lang;
  speak(target.lang);
  announce("lesson");
  announce("frame");
});

const root = document.documentElement;
byId("theme").addEventListener("click", () => {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = root.dataset.theme = dark ? "light" : "dark";
});

for (const button of document.querySelectorAll("[data-closes]")) button.addEventListener("click", () => button.closest("dialog").close());

root.dataset.theme = localStorage.theme ?? "";
speak(localStorage.language ?? navigator.language);
openLink();
