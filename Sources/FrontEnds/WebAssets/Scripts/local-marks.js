// The marks as this browser knows them. Kept copies and the server's pages lack the changes that it has just made.

import { all } from "./dom.js";
import { outbox, waitingChanges } from "./outbox.js";
import { setToggle } from "./toggles.js";

/**
 * @typedef {import("./copy-store.js").Index} Index
 * @typedef {import("./outbox.js").Change} Change
 * @typedef {Map<string, boolean>} Marks Whether each toggle is on, by the address that it posts to.
 * @typedef {{marks: [string, boolean][], time: number}} Delivery
 */

const deliveriesKey = "deliveries";
const mostDeliveries = 200;
const toggleAddress = /^\/item\/([^/]+)\/(read|save|vote|favorite|watch)$/;

/** The marks that the waiting changes will set. */
export function waitingMarks() {
  return new Map(waitingChanges().flatMap(marksSetBy));
}

/**
 * The marks of the kept items, with all that this browser has changed since it fetched the index.
 * @param {Index | undefined} index
 * @returns {(address: string) => boolean | undefined}
 */
export function knownMarks(index) {
  const delivered = deliveries().filter(({ time }) => time >= (index?.askedAt ?? 0));
  const changed = new Map([...delivered.flatMap(({ marks }) => marks), ...waitingMarks()]);
  const kept = new Map(index?.items.map((item) => [item.ref, item.marks]));
  return (address) => {
    const [, ref, action] = toggleAddress.exec(address) ?? [];
    return changed.get(address) ?? kept.get(ref)?.includes(action);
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

export function startLocalMarks() {
  outbox.addEventListener("delivery", (event) => {
    const marks = event instanceof CustomEvent ? marksSetBy(event.detail) : [];
    if (marks.length === 0) return;
    const latest = [...deliveries(), { marks, time: Date.now() }].slice(-mostDeliveries);
    localStorage.setItem(deliveriesKey, JSON.stringify(latest));
  });
}

/** @returns {Delivery[]} */
function deliveries() {
  return JSON.parse(localStorage.getItem(deliveriesKey) ?? "[]");
}

/**
 * @param {Change} change
 * @returns {[string, boolean][]}
 */
export function marksSetBy({ address, fields }) {
  const values = new URLSearchParams(fields);
  if (toggleAddress.test(address)) return [[address, values.get("on") === "true"]];
  if (address.endsWith("/opened")) return [[address.replace(/opened$/, "read"), true]];
  const refs = values.get("refs")?.split(",") ?? [];
  return refs.map((ref) => [`/item/${ref}/read`, true]);
}
