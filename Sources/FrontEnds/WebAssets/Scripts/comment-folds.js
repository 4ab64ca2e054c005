// Folding comments, and keeping the folds and the user's place on the server.

import * as comments from "./comments.js";
import { all, postponer } from "./dom.js";
import { fieldsOfFolds, setFolds } from "./folds.js";
import { onLeaving } from "./navigation.js";
import { reporting } from "./notices.js";
import { post } from "./server.js";

/** @typedef {import("./folds.js").Folds} Folds */

/** @type {WeakMap<HTMLElement, Folds>} How the folds of each thread have changed since it was opened. */
const changesByThread = new WeakMap();
const keeping = postponer(1000);

export function startFolds() {
  onLeaving(keeping.flush);
  document.addEventListener("scroll", keepPlace, { capture: true, passive: true });
}

/**
 * @param {HTMLElement} comment
 * @param {boolean} isOpen
 */
export function setOpen(comment, isOpen) {
  comment.toggleAttribute("open", isOpen);
  changes().opened.set(comment.dataset.comment ?? "", isOpen);
  keepPlace();
}

/**
 * Folds a comment whose heading may be far above, and brings the heading back into sight.
 * @param {HTMLElement} comment
 */
export function foldInSight(comment) {
  setOpen(comment, false);
  comments.goTo(comment, "nearest");
}

/** @param {HTMLElement} comment Is opened, and so are the comments that it is under. */
export function unhide(comment) {
  const parent = comments.parentOf(comment);
  if (parent) unhide(parent);
  if (!comment.matches("[open]:not(:has(.linked))")) setOpen(comment, true);
}

/** @param {boolean} isOpen Folding closes the top-level comments, and unfolding opens all. */
export function setAllOpen(isOpen) {
  const thread = comments.currentThread();
  if (!thread) return;
  const reading = comments.firstOnScreen();
  const anchor = isOpen ? reading : reading?.closest(comments.topLevel);
  const distance = anchor instanceof HTMLElement ? Math.max(comments.distanceFromTop(anchor), 0) : 0;
  if (isOpen) changes().opened.clear();
  else for (const root of all(comments.topLevel, thread)) changes().opened.delete(root.dataset.comment ?? "");
  changes().sweep = isOpen ? "unfolded" : "folded";
  applyFolds(all(".comment", thread));
  if (anchor instanceof HTMLElement) comments.scrollThread(comments.distanceFromTop(anchor) - distance);
  const selectedRoot = comments.selectedComment()?.closest(comments.topLevel);
  if (!isOpen && selectedRoot instanceof HTMLElement) comments.select(selectedRoot);
  keepPlace();
}

/** @param {HTMLElement[]} arrivals Comments that the server wrote without knowing of the latest changes. */
export function applyFolds(arrivals) {
  setFolds(arrivals, changes());
}

/** @returns {Folds} */
function changes() {
  const thread = comments.currentThread() ?? document.body;
  const known = changesByThread.get(thread) ?? { opened: new Map() };
  changesByThread.set(thread, known);
  return known;
}

/** It runs for every scroll event, so it leaves all work for later. */
function keepPlace() {
  const tree = document.getElementById("comments");
  if (tree) keeping.postpone(() => tree.isConnected && reporting(sendPlace()));
}

function sendPlace() {
  const address = comments.currentThread()?.dataset.position;
  if (!address) return Promise.resolve();
  const fields = fieldsOfFolds(changes());
  const top = comments.commentAtTop()?.dataset.comment;
  const selected = comments.selectedComment()?.dataset.comment;
  if (top) fields.set("top", top);
  if (selected) fields.set("selected", selected);
  return post(address, fields);
}
