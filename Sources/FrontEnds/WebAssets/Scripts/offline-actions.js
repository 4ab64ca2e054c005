// What takes the place of the forms that mark a list read, undo and redo, while the server cannot be reached.

import { marksSetBy } from "./changes.js";
import { isOnline } from "./connection.js";
import { isShown, one, pane } from "./dom.js";
import { rowsOf } from "./kept-lists.js";
import { keptIndex } from "./kept-parts.js";
import { rows } from "./list.js";
import { knownMarks } from "./local-marks.js";
import { go } from "./navigation.js";
import { reporting, say, showNotice } from "./notices.js";
import {
  isUndoable,
  noteListLeft,
  offersWaitingChange,
  redoWaiting,
  startOfflineUndo,
  undoWaiting,
} from "./offline-undo.js";
import { outbox } from "./outbox.js";
import { reloadPlaces } from "./places.js";
import { post } from "./server.js";
import { setToggles } from "./toggles.js";
import { showUnread } from "./unread.js";

/** @typedef {import("./changes.js").Change} Change */

const undoForm = '<form method="post" action="/undo" data-waiting><button class="button">Undo</button></form>';

/** @type {Record<string, number>} The ages that `ListMenu` offers, in milliseconds. */
const ages = { "1d": 86_400_000, "1w": 7 * 86_400_000 };

export function startOfflineActions() {
  startOfflineUndo();
  outbox.addEventListener("wait", (event) => event instanceof CustomEvent && showWaiting(event.detail));
}

/** @param {HTMLFormElement} form */
export function marksList(form) {
  return form.matches("[action='/read-all'], [action='/read-older']");
}

/**
 * What to do in place of sending a form, if it is one of these and the server cannot take it.
 * @param {HTMLFormElement} form
 * @returns {(() => unknown) | null}
 */
export function standInFor(form) {
  const address = form.getAttribute("action");
  // The server knows nothing of a list that was made from copies, even once it is back.
  if (marksList(form) && !(isOnline() && one("[name=through]", form))) return () => readKept(form);
  if (address === "/undo" && (!isOnline() || offersWaitingChange(form))) return () => undoWaiting(form);
  if (address === "/redo" && !isOnline()) return redoWaiting;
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
  const unread = await unreadIn(list);
  const age = ages[one("input[name=age]", form)?.getAttribute("value") ?? ""];
  const refs = age ? await listedBefore(Date.now() - age, unread) : unread;
  const onward = one("input[name=onward]", form);
  const next = onward && (onward.getAttribute("value") || list.dataset.next);
  if (refs.length > 0) {
    for (const ref of refs) setToggles(`/item/${ref}/read`, true);
    showUnread(unread.length - refs.length);
    const report = await post("/read", new URLSearchParams({ refs: refs.join(), undoable: "" }));
    if (report.notice) showNotice(report.notice);
    else if (next) noteListLeft(list.dataset.place ?? "/");
  } else if (!next) {
    say(age ? "Nothing so old is unread on this device." : "Nothing here is unread.");
  }
  if (next && list.isConnected) await go(next, { replaces: true });
}

/**
 * The refs of the list's unread items that are shown or kept.
 * @param {HTMLElement} list
 */
async function unreadIn(list) {
  const index = await keptIndex();
  const markAt = knownMarks(index);
  // The copies may have gained items that the list only offers to show.
  const copied = one(".fresh", list) ? [] : (index?.lists[list.dataset.place ?? ""]?.refs ?? []);
  const kept = list.dataset.kept?.split(",").filter(Boolean) ?? copied;
  const shown = rows().flatMap((row) => (row.matches(".read") ? [] : (row.dataset.ref ?? [])));
  return [...new Set([...shown, ...kept.filter((ref) => !markAt(`/item/${ref}/read`))])];
}

/**
 * @param {number} time In milliseconds.
 * @param {string[]} refs
 */
async function listedBefore(time, refs) {
  const known = [...rows(), ...(await rowsOf(refs))];
  const old = known.filter((row) => Date.parse(one("time", row)?.getAttribute("datetime") ?? "") < time);
  const oldRefs = new Set(old.map((row) => row.dataset.ref));
  return refs.filter((ref) => oldRefs.has(ref));
}
