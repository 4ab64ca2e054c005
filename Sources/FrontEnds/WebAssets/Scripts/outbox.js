// Changes that wait in this browser until the server has taken them.
//
// Each carries the time at which it was made. The server ignores a change if it knows a later one, or this one already.

import { connection, Failure, isOnline, request, serverTime } from "./connection.js";
import { showNotice } from "./notices.js";
import { shortTimeout } from "./reach.js";

/**
 * @typedef {import("./server.js").Report} Report
 * @typedef {{address: string, fields: string, made: number}} Change
 *
 * @typedef {object} Kind
 * @property {RegExp} addresses
 * @property {string} [queue] The changes of one queue are sent in order. Without one, each address has its own.
 * @property {string[]} [replaced] The fields of which only the last value counts. A change is needless once a later
 *   change to its address repeats all its other fields.
 * @property {string[]} [stale] The parts of the page that are made again from the copies while the change waits.
 */

/** @type {Kind[]} */
const kinds = [
  { addresses: /^\/read$|^\/item\/[^/]+\/(read|save|opened)$/, queue: "marks" },
  // These wait for another site, and must not hold up the marks.
  { addresses: /^\/item\/[^/]+\/(vote|favorite|watch)$/, queue: "sites" },
  { addresses: /^\/item\/[^/]+\/position$/, replaced: ["top", "selected"] },
  { addresses: /^\/item\/[^/]+\/progress$/, replaced: ["side", "fraction", "time"] },
  { addresses: /^\/playback$/, replaced: ["seconds"] },
  { addresses: /^\/item\/[^/]+\/seen$/ },
  { addresses: /^\/(unread-only|order)$/, replaced: ["on", "order"], stale: ["list"] },
  { addresses: /^\/(folder|hide-read-feeds)$/, replaced: ["on"], stale: ["places"] },
];

const keyPrefix = "change ";
/** A browser drops larger requests that are meant to outlive their page. */
const longestLastingBody = 20_000;
/** In milliseconds. */
const pauseAfterRefusal = 60_000;

/** @type {Report} What the sender is told of a change that the server has not answered. */
const blankReport = { isRefused: false, stale: [], look: {} };

/**
 * Sends `change` when the waiting changes differ, `wait` with each new change that turns out to have to wait, and
 * `delivery` with each that the server has taken.
 */
export const outbox = new EventTarget();

/** @type {Map<number, (report: Report | Promise<Report>) => void>} Who waits for an answer, by the change's time. */
const senders = new Map();
/** @type {Map<string, Promise<void>>} The queues that are being sent. */
const sending = new Map();
/** The stored changes, oldest first. */
let changes = load();
let lastMade = changes.at(-1)?.made ?? 0;

/** @param {string} address */
export function canWait(address) {
  return kindOf(address) !== undefined;
}

export function waitingChanges() {
  return changes;
}

/**
 * Stores a change, and sends it if the server can be reached.
 * @param {string} address
 * @param {URLSearchParams} fields
 * @returns {Promise<Report>}
 */
export function enqueue(address, fields) {
  lastMade = Math.max(serverTime(), lastMade + 1);
  const change = { address, fields: String(fields), made: lastMade };
  changes.filter((earlier) => replaces(change, earlier)).forEach(remove);
  localStorage.setItem(keyPrefix + change.made, JSON.stringify(change));
  setChanges([...changes, change]);
  return new Promise((resolve) => {
    senders.set(change.made, resolve);
    sendQueue(queueOf(change));
  });
}

/**
 * Whether a change makes an earlier one needless.
 * @param {Change} later
 * @param {Change} earlier
 */
export function replaces(later, earlier) {
  const replaced = later.address === earlier.address && kindOf(later.address)?.replaced;
  if (!replaced) return false;
  const repeated = new Set(later.fields.split("&"));
  const fields = earlier.fields.split("&").filter(Boolean);
  return fields.every((field) => repeated.has(field) || replaced.includes(field.split("=")[0]));
}

/** Sends all that waits. It ends when that is done, or cannot be done now. */
export function sendWaiting() {
  return Promise.all([...new Set(changes.map(queueOf))].map(sendQueue));
}

export function startOutbox() {
  connection.addEventListener("change", () => isOnline() && sendWaiting());
  // Another tab has stored or sent a change.
  addEventListener("storage", ({ key }) => (key === null || key.startsWith(keyPrefix)) && setChanges(load()));
  setInterval(() => document.hidden || sendWaiting(), pauseAfterRefusal);
  setChanges(load());
  sendWaiting();
}

/** @param {string} queue */
function sendQueue(queue) {
  const work = sending.get(queue) ?? Promise.resolve(queue).then(drain);
  sending.set(queue, work);
  return work;
}

/** @param {string} queue */
async function drain(queue) {
  const inQueue = () => changes.filter((change) => queueOf(change) === queue);
  let [next] = inQueue();
  while (next && isOnline() && (await deliver(next))) [next] = inQueue();
  sending.delete(queue);
  for (const change of inQueue().filter(({ made }) => senders.has(made))) {
    answer(change, { ...blankReport, stale: kindOf(change.address)?.stale ?? [] });
    outbox.dispatchEvent(new CustomEvent("wait", { detail: change }));
  }
}

/**
 * @param {Change} change
 * @returns {Promise<boolean>} Whether it is done with. If not, it and those after it wait.
 */
async function deliver(change) {
  // Someone who is still looking is told of any refusal, and can try again.
  const isWatched = senders.has(change.made);
  try {
    const report = await send(change);
    if (report.mayPass && !isWatched) return false;
    if (report.isRefused && report.notice && !isWatched && new URLSearchParams(change.fields).has("on")) {
      showNotice(report.notice);
    }
    if (!report.isRefused) outbox.dispatchEvent(new CustomEvent("delivery", { detail: change }));
    answer(change, report);
  } catch (error) {
    if (!(error instanceof Failure) || error.mayPass) return false;
    if (isWatched) answer(change, Promise.reject(error));
  }
  remove(change);
  return true;
}

/**
 * @param {Change} change
 * @returns {Promise<Report>}
 */
async function send({ address, fields, made }) {
  const options = {
    method: "POST",
    body: new URLSearchParams(fields),
    headers: { "Agg-Made": String(made) },
    keepalive: fields.length < longestLastingBody,
  };
  const { text } = await request(address, options, shortTimeout);
  return JSON.parse(text);
}

/**
 * @param {Change} change
 * @param {Report | Promise<Report>} report
 */
function answer(change, report) {
  senders.get(change.made)?.(report);
  senders.delete(change.made);
}

/** @param {Change} change */
function remove(change) {
  answer(change, blankReport);
  localStorage.removeItem(keyPrefix + change.made);
  setChanges(changes.filter((other) => other.made !== change.made));
}

/** @param {Change[]} waiting */
function setChanges(waiting) {
  changes = waiting;
  outbox.dispatchEvent(new Event("change"));
}

/** @returns {Change[]} */
function load() {
  const stored = Object.entries(localStorage).filter(([key]) => key.startsWith(keyPrefix));
  return stored.map(([, text]) => JSON.parse(text)).sort((first, second) => first.made - second.made);
}

/** @param {string} address */
function kindOf(address) {
  return kinds.find((kind) => kind.addresses.test(address));
}

/** @param {Change} change */
function queueOf(change) {
  return kindOf(change.address)?.queue ?? change.address;
}
