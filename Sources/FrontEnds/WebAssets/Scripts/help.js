// The list of keys, shown over the page so that what is being read stays where it is.

import { around, one } from "./dom.js";
import { iconButton, make } from "./elements.js";
import { reporting } from "./notices.js";
import { fetchPane } from "./server.js";

export function startHelp() {
  document.addEventListener("click", (event) => {
    if (!around(event.target, "a[href='/keys']") || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    reporting(showHelp());
  });
}

/** @returns {HTMLDialogElement | null} The overlay, if it is showing. */
export function shownHelp() {
  return document.querySelector("dialog.help");
}

async function showHelp() {
  const { element } = await fetchPane("/keys");
  const guide = one(".sheet", element);
  if (!guide || shownHelp()) return;
  const close = iconButton("Close", "i i-close", () => dialog.close());
  const dialog = make("dialog", { className: "help", ariaLabel: "Keys" }, close, guide);
  // The guide takes the focus, so that the arrow keys scroll it.
  guide.tabIndex = 0;
  guide.autofocus = true;
  // A press on the backdrop has the dialog itself as its target.
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  addEventListener("popstate", () => dialog.close(), { once: true });
  document.body.append(dialog);
  dialog.showModal();
}
