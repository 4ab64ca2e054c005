// What takes the place of marking a list read, and of undo, while the server cannot be reached.

import { marksSetBy } from "./changes.js";
import { connection, isOnline } from "./connection.js";
import { isShown, one, pane } from "./dom.js";
import { keptIndex } from "./kept-parts.js";
import { rows } from "./list.js";
import { knownMarks } from "./local-marks.js";
import { go, reloadList } from "./navigation.js";
import { reporting, say, showNotice } from "./notices.js";
import { outbox, waitingChanges } from "./outbox.js";
import { reloadPlaces } from "./places.js";
import { post } from "./server.js";
import { setToggles } from "./toggles.js";
import { showUnread } from "./unread.js";

/** @typedef {import("./changes.js").Change} Change */

const undoForm = '<form method="post" action="/undo"><button class="button">Undo</button></form>';

/** @type {Set<number>} The times of the waiting changes that have been undone, or that undid another. */
const spent = new Set();

export function startOfflineActions() {
  connection.addEventListener("change", () => spent.clear());
  outbox.addEventListener("wait", (event) => event instanceof CustomEvent && showWaiting(event.detail));
}

/**
 * What to do in place of sending a form, if it is one of these and the server cannot take it.
 * @param {HTMLFormElement} form
 * @returns {(() => unknown) | null}
 */
export function standInFor(form) {
  const address = form.getAttribute("action");
  // The server knows nothing of a list that was made from copies, even once it is back.
  if (address === "/read-all" && !(isOnline() && one("[name=through]", form))) return () => readKept(form);
  if (address === "/undo" && !isOnline()) return () => undoWaiting(form);
  return null;
}

/**
 * Says what the server would have said of a change, and counts it in the sidebar.
 * @param {Change} change
 */
function showWaiting(change) {
  const count = marksSetBy(change).length;
  if (change.address === "/read" && isUndoable(change)) {
    showNotice(`<div class="toast"><p>Marked ${count} ${count === 1 ? "item" : "items"} read.</p>${undoForm}</div>`);
  }
  if (count > 0 && !isOnline() && isShown(pane("places"))) reporting(reloadPlaces());
}

/**
 * Marks only what this device has of the list, since the user has had no way to see the rest.
 * @param {HTMLFormElement} form
 */
async function readKept(form) {
  const list = pane("list");
  const index = await keptIndex();
  const markAt = knownMarks(index);
  // The copies may have gained items that the list only offers to show.
  const copied = one(".fresh", list) ? [] : (index?.lists[list.dataset.place ?? ""]?.refs ?? []);
  const kept = list.dataset.kept?.split(",").filter(Boolean) ?? copied;
  const shown = rows().flatMap((row) => (row.matches(".read") ? [] : (row.dataset.ref ?? [])));
  const refs = [...new Set([...shown, ...kept.filter((ref) => !markAt(`/item/${ref}/read`))])];
  const onward = one("input[name=onward]", form);
  const next = onward && (onward.getAttribute("value") || list.dataset.next);
  if (refs.length > 0) {
    for (const ref of refs) setToggles(`/item/${ref}/read`, true);
    showUnread(0);
    const report = await post("/read", new URLSearchParams({ refs: refs.join(), undoable: "" }));
    if (report.notice) showNotice(report.notice);
  } else if (!next) {
    say("Nothing here is unread.");
  }
  if (next && list.isConnected) await go(next, { replaces: true });
}

/**
 * As on the server, opening an item and scrolling past rows make no step to undo.
 * @param {Change} change
 */
function isUndoable(change) {
  if (change.address === "/read") return new URLSearchParams(change.fields).has("undoable");
  return marksSetBy(change).length > 0 && !change.address.endsWith("/opened");
}

/**
 * Adds the opposite of the last change. Removing it would not do, since the server may have it already.
 * @param {HTMLFormElement} form
 */
function undoWaiting(form) {
  const last = waitingChanges()
    .filter((change) => !spent.has(change.made) && isUndoable(change))
    .at(-1);
  // A notice of the server's names a step that only the server knows.
  if (!last || one("[name=step]", form)) return say("Earlier changes can be undone when the server is back.");
  const before = new Set(waitingChanges());
  for (const [address, isOn] of marksSetBy(last)) {
    setToggles(address, !isOn);
    reporting(post(address, new URLSearchParams({ on: String(!isOn) })));
  }
  for (const change of [last, ...waitingChanges().filter((each) => !before.has(each))]) spent.add(change.made);
  say("Undid the last change.");
  // Rows that are not loaded count too.
  if ("kept" in pane("list").dataset && last.address === "/read") reporting(reloadList());
}
