import { say } from "./words.js";

// copyFrom makes a button copy some text, and say that it did.
export function copyFrom(button, text) {
  button.ariaLive = "polite";
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text());
    } catch {
      prompt(say("copyByHand"), text());
      return;
    }
    button.textContent = say("copied");
    setTimeout(() => (button.textContent = say(button.dataset.word)), 1500);
  });
}
