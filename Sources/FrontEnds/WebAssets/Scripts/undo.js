// What has been done in this page, so that the key for undoing takes back the last of it.

import { say } from "./notices.js";

/** @type {{source: Element | null, undo: () => Promise<void>}[]} */
let steps = [];

/**
 * @param {() => Promise<void>} undo
 * @param {Element | null} [source] A form that does the same.
 */
export function offerUndo(undo, source = null) {
  steps.push({ source, undo });
}

/** @param {Element} source A form that has just been sent. */
export function withdrawUndo(source) {
  steps = steps.filter((step) => step.source !== source);
}

export function undoLast() {
  const step = steps.pop();
  return step ? step.undo() : say("There is nothing to undo.");
}
