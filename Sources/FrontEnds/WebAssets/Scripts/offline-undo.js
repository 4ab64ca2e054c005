// Undoing and redoing the changes that still wait in the outbox.

import { marksSetBy } from "./changes.js";
import { connection } from "./connection.js";
import { one, pane } from "./dom.js";
import { rows } from "./list.js";
import { go, reloadList } from "./navigation.js";
import { reporting, say } from "./notices.js";
import { outbox, waitingChanges } from "./outbox.js";
import { post } from "./server.js";
import { setToggles } from "./toggles.js";

/** @typedef {import("./changes.js").Change} Change */

/** @type {Set<number>} The times of the waiting changes that have been undone, or that undid or redid another. */
const spent = new Set();
/** @type {Change[]} What Redo can bring back, the next at the end. */
let undone = [];
/** @type {Map<number, string>} The lists that were marked read and left, by the times of those changes. */
const listsLeft = new Map();

export function startOfflineUndo() {
  connection.addEventListener("change", () => {
    spent.clear();
    undone = [];
  });
  outbox.addEventListener("wait", (event) => {
    if (event instanceof CustomEvent && isStep(event.detail)) undone = [];
  });
}

/**
 * As on the server, opening an item and scrolling past rows make no step to undo.
 * @param {Change} change
 */
export function isUndoable(change) {
  if (change.address === "/read") return new URLSearchParams(change.fields).has("undoable");
  return marksSetBy(change).length > 0 && !change.address.endsWith("/opened");
}

/**
 * Whether the form is in the notice of a change that the server has yet to take.
 * @param {HTMLFormElement} form
 */
export function offersWaitingChange(form) {
  return "waiting" in form.dataset && waitingChanges().some(isStep);
}

/** @param {string} place The list that the last change has marked read, and to which undoing it leads back. */
export function noteListLeft(place) {
  const last = lastStep();
  if (last) listsLeft.set(last.made, place);
}

/**
 * Adds the opposite of the last change. Removing it would not do, since the server may have it already.
 * @param {HTMLFormElement} form
 */
export async function undoWaiting(form) {
  const last = lastStep();
  // A notice of the server's names a step that only the server knows.
  if (!last || one("[name=step]", form)) return say("Earlier changes can be undone when the server is back.");
  spent.add(last.made);
  undone.push(last);
  setMarks(last, { isReversed: true });
  say("Undid the last change.");
  const left = listsLeft.get(last.made);
  await (left ? go(left, { replaces: true }) : updateKeptList(last));
}

export async function redoWaiting() {
  const last = undone.pop();
  if (!last) return say("What was undone earlier can be redone when the server is back.");
  spent.delete(last.made);
  setMarks(last, { isReversed: false });
  say("Redid the change.");
  await updateKeptList(last);
}

/** The waiting change that Undo would take back. */
function lastStep() {
  return waitingChanges().filter(isStep).at(-1);
}

/** @param {Change} change */
function isStep(change) {
  return !spent.has(change.made) && isUndoable(change);
}

/**
 * Sets a change's marks anew, by one change that is no step itself.
 * @param {Change} change All its marks are set the same way.
 * @param {{isReversed: boolean}} how
 */
function setMarks(change, { isReversed }) {
  const marks = marksSetBy(change);
  const isOn = marks[0][1] !== isReversed;
  for (const [address] of marks) setToggles(address, isOn);
  const fields = new URLSearchParams(change.fields);
  fields.delete("undoable");
  fields.set("on", String(isOn));
  reporting(post(change.address, fields));
  const added = waitingChanges().at(-1);
  if (added) spent.add(added.made);
}

/**
 * Makes a kept list again if some of the rows that a change marks are not loaded, since those count too.
 * Otherwise the list is right as it is, and keeps its place.
 * @param {Change} change
 */
async function updateKeptList(change) {
  if (!("kept" in pane("list").dataset) || change.address !== "/read") return;
  const loaded = new Set(rows().map((row) => `/item/${row.dataset.ref}/read`));
  if (marksSetBy(change).some(([address]) => !loaded.has(address))) await reloadList();
}
