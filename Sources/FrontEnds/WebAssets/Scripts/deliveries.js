// The latest changes that the server has taken. The kept copies may not have them yet.

import { replaces } from "./changes.js";
import { outbox, waitingChanges } from "./outbox.js";

/**
 * @typedef {import("./changes.js").Change} Change
 * @typedef {Change & {deliveredAt: number}} Delivery
 */

const storageKey = "deliveries";
const mostDeliveries = 200;

/** @type {Delivery[]} Oldest first. */
let deliveries = [];

export function startDeliveries() {
  deliveries = load();
  // Another tab has sent a change.
  addEventListener("storage", ({ key }) => {
    if (key === null || key === storageKey) deliveries = load();
  });
  outbox.addEventListener("delivery", (event) => event instanceof CustomEvent && note(event.detail));
}

/**
 * What this browser has changed lately, oldest first, whether it is still waiting or not.
 * @param {number} [since] Leaves out what was delivered before that time.
 * @returns {Change[]}
 */
export function ownChanges(since = 0) {
  return [...deliveries.filter(({ deliveredAt }) => deliveredAt >= since), ...waitingChanges()];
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
  const earlier = load().filter((each) => !replaces(change, each));
  deliveries = [...earlier, { ...change, deliveredAt: Date.now() }].slice(-mostDeliveries);
  localStorage.setItem(storageKey, JSON.stringify(deliveries));
}

/** @returns {Delivery[]} */
function load() {
  return JSON.parse(localStorage.getItem(storageKey) ?? "[]");
}
