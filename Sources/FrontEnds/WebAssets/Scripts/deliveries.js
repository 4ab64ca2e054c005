// The latest changes that the server has taken. The kept copies may not have them yet.

import { outbox, replaces, waitingChanges } from "./outbox.js";

/** @typedef {import("./outbox.js").Change} Change */

const storageKey = "deliveries";
const mostDeliveries = 200;

export function startDeliveries() {
  outbox.addEventListener("delivery", (event) => event instanceof CustomEvent && note(event.detail));
}

/**
 * What this browser has changed lately, oldest first, whether it is still waiting or not.
 * @param {number} [since] Leaves out what was delivered before that time.
 * @returns {Change[]}
 */
export function ownChanges(since = 0) {
  return [...deliveries().filter(({ deliveredAt }) => deliveredAt >= since), ...waitingChanges()];
}

/**
 * The fields of this browser's recent changes to one address, oldest first.
 * @param {string} address
 * @param {number} [since] As for `ownChanges`.
 */
export function fieldsSentTo(address, since) {
  const changes = ownChanges(since).filter((change) => change.address === address);
  return changes.map((change) => new URLSearchParams(change.fields));
}

/** @param {Change} change */
function note(change) {
  const earlier = deliveries().filter((each) => !replaces(change, each));
  const latest = [...earlier, { ...change, deliveredAt: Date.now() }].slice(-mostDeliveries);
  localStorage.setItem(storageKey, JSON.stringify(latest));
}

/** @returns {(Change & {deliveredAt: number})[]} */
function deliveries() {
  return JSON.parse(localStorage.getItem(storageKey) ?? "[]");
}
