// From keys and buttons to actions. The server says which key is which, from the same settings as the terminal's.

import { loadDetail } from "./detail-loader.js";
import { around } from "./dom.js";
import { shownHelp } from "./help.js";
import { closeMenus } from "./menus.js";
import { reporting } from "./notices.js";

/** @type {Record<string, string>} Where our name for a key is not the browser's in lower case. */
const names = { " ": "space", ArrowDown: "down", ArrowUp: "up", ArrowLeft: "left", ArrowRight: "right" };

export function startKeys() {
  /** @type {Map<string, string>} */
  const actions = new Map(Object.entries(JSON.parse(document.body.dataset.keys ?? "{}")));
  document.addEventListener("keydown", (event) => {
    const name = names[event.key] ?? (event.key.length === 1 ? event.key : event.key.toLowerCase());
    const action = actions.get(name);
    const help = shownHelp();
    if (action === "help" || action === "back") help?.close();
    if (help) return;
    const isShortcut = (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
    if (isShortcut || event.isComposing || (name === "escape" && dismiss())) return;
    if (!action || belongsToControl(name, event.target)) return;
    event.preventDefault();
    reporting(perform(action));
  });
  document.addEventListener("click", (event) => {
    const action = around(event.target, "[data-action]")?.dataset.action;
    if (!action) return;
    event.preventDefault();
    reporting(perform(action));
  });
}

/** @param {string} action */
async function perform(action) {
  const detail = await loadDetail();
  return detail.perform(action);
}

/**
 * @param {string} key
 * @param {EventTarget | null} target
 */
function belongsToControl(key, target) {
  if (around(target, "input, textarea, select, audio, video")) return true;
  if (key === "enter") return around(target, "a, button, summary") !== null;
  if (key === "space") return around(target, "button:focus-visible, summary:not(.comment > *)") !== null;
  return (key === "left" || key === "right") && around(target, "pre, .table") !== null;
}

/** @returns {boolean} Whether there was a menu or a field to get out of. */
function dismiss() {
  const hadMenu = closeMenus();
  const field = around(document.activeElement, "input, textarea, select");
  field?.blur();
  return hadMenu || field !== null;
}
