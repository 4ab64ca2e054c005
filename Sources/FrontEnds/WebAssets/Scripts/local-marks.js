// The marks as this browser knows them. Kept copies and the server's pages lack the changes that it has just made.

import { marksSetBy, toggleAddress } from "./changes.js";
import { ownChanges } from "./deliveries.js";
import { all } from "./dom.js";
import { waitingChanges } from "./outbox.js";
import { setToggle } from "./toggles.js";

/** @typedef {import("./copy-store.js").Index} Index */

/** @type {WeakMap<Index, Map<string, string[]>>} By ref. An index may have many thousands of items. */
const marksByIndex = new WeakMap();

/** The marks that the waiting changes will set, by the address that each toggle posts to. */
export function waitingMarks() {
  return new Map(waitingChanges().flatMap(marksSetBy));
}

/**
 * The marks of the kept items, with all that this browser has changed since it fetched the index.
 * @param {Index | undefined} index
 * @returns {(address: string) => boolean | undefined}
 */
export function knownMarks(index) {
  const changed = new Map(ownChanges(index?.askedAt).flatMap(marksSetBy));
  const kept = index && marksIn(index);
  return (address) => {
    const [, ref, action] = toggleAddress.exec(address) ?? [];
    return changed.get(address) ?? kept?.get(ref)?.includes(action);
  };
}

/**
 * @param {ParentNode} within
 * @param {(address: string) => boolean | undefined} markAt Gives `undefined` for a toggle that is to stay as it is.
 */
export function showMarks(within, markAt) {
  for (const form of all("form[action^='/item/']:has(input[name=on])", within)) {
    const isOn = markAt(form.getAttribute("action") ?? "");
    if (isOn !== undefined) setToggle(form, isOn);
  }
}

/** @param {ParentNode} within */
export function showWaitingMarks(within) {
  const waiting = waitingMarks();
  if (waiting.size > 0) showMarks(within, (address) => waiting.get(address));
}

/** @param {Index} index */
function marksIn(index) {
  const marks = marksByIndex.get(index) ?? new Map(index.items.map((item) => [item.ref, item.marks]));
  marksByIndex.set(index, marks);
  return marks;
}
