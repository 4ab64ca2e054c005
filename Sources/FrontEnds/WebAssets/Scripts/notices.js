// The messages that float over the page.

import { around, one, parse } from "./dom.js";

/** In milliseconds. */
const briefStay = 5_000;
const longStay = 15_000;

let timer = 0;

/** @param {string} markup A notice as the server wrote it. */
export function showNotice(markup) {
  const toast = parse(markup);
  if (toast) present(toast);
}

/**
 * @param {string} text
 * @param {boolean} [isProblem]
 */
export function say(text, isProblem = false) {
  const toast = document.createElement("div");
  toast.className = isProblem ? "toast problem" : "toast";
  toast.appendChild(document.createElement("p")).textContent = text;
  present(toast);
}

/**
 * Shows the failure of work that nobody waits for.
 * @param {unknown} work
 */
export function reporting(work) {
  Promise.resolve(work).catch((error) => say(error instanceof Error ? error.message : String(error), true));
}

/** A refusal must not stay over the page that a second try leads to. */
export function dismissProblem() {
  one("#notices .problem")?.classList.add("gone");
}

export function startNotices() {
  const first = one("#notices .toast");
  if (first) present(first);
  document.addEventListener("click", (event) => around(event.target, ".toast")?.classList.add("gone"));
}

/** @param {HTMLElement} toast */
function present(toast) {
  one("#notices")?.replaceChildren(toast);
  const needsTime = toast.matches(".problem") || one(".button", toast) || (toast.textContent ?? "").length > 80;
  clearTimeout(timer);
  timer = setTimeout(() => toast.classList.add("gone"), needsTime ? longStay : briefStay);
}
