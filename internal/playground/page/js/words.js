import english from "./words/en.js";
import chinese from "./words/zh.js";

export const isChinese = () => document.documentElement.lang === "zh-CN";

const phrases = () => (isChinese() ? chinese : english);

// say returns a phrase in the page's language, with values in place of {0}, {1} and so on.
export const say = (key, ...values) => phrases()[key].replace(/\{(\d)\}/g, (_, i) => values[i]);

// choiceName returns what a flag's value is called, which for most numbers is the number.
export const choiceName = (flag, value) => phrases()[`${flag}.${value}`] ?? value;

export function setLanguage(language) {
  document.documentElement.lang = language.startsWith("zh") ? "zh-CN" : "en";
  for (const element of document.querySelectorAll("[data-word]")) element.textContent = say(element.dataset.word);
  for (const element of document.querySelectorAll("[data-label]")) {
    element.ariaLabel = say(element.dataset.label);
    if (element.matches("button")) element.title = element.ariaLabel;
  }
}
