// Changes that wait in this browser until the server has taken them.
//
// Each carries the time at which it was made. The server ignores a change if it knows a later one, or this one already.

import { kindOf, queueOf, replaces, subjectsOf } from "./changes.js";
import { connection, Failure, isOnline, NotSignedIn, request, serverTime } from "./connection.js";
import { say, showNotice } from "./notices.js";
import { shortTimeout } from "./reach.js";

/**
 * @typedef {import("./changes.js").Change} Change
 * @typedef {import("./server.js").Report} Report
 */

const keyPrefix = "change ";
/** A browser drops larger requests that are meant to outlive their page. */
const longestLastingBody = 20_000;
/** In milliseconds. */
const pauseAfterFailure = 60_000;

/** @type {Report} What the sender is told of a change that the server has not answered. */
const blankReport = { isRefused: false, stale: [], look: {} };

/**
 * Sends `change` when the waiting changes differ, `wait` with each new change that turns out to have to wait,
 * `delivery` with each that the server has taken, and `failure` with each that it could not take.
 */
export const outbox = new EventTarget();

/** @type {Map<number, (report: Report | Promise<Report>) => void>} Who waits for an answer, by the change's time. */
const senders = new Map();
/** @type {Map<string, Promise<void>>} The queues that are being sent. */
const sending = new Map();
/** @type {Set<number>} The times of the changes that were not taken, and are passed over until the next round. */
const postponed = new Set();
/** The stored changes, oldest first. */
let changes = load();
let lastMade = changes.at(-1)?.made ?? 0;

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

/** Sends all that waits. It ends when that is done, or cannot be done now. */
export function sendWaiting() {
  return Promise.all([...new Set(changes.map(queueOf))].map(sendQueue));
}

/** @param {Change[]} unwanted */
export function discard(unwanted) {
  unwanted.forEach(remove);
  return sendWaiting();
}

export function startOutbox() {
  const startRound = () => {
    postponed.clear();
    sendWaiting();
  };
  connection.addEventListener("change", () => isOnline() && startRound());
  // Another tab has stored or sent a change.
  addEventListener("storage", ({ key }) => (key === null || key.startsWith(keyPrefix)) && setChanges(load()));
  setInterval(() => document.hidden || startRound(), pauseAfterFailure);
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
  let next = nextIn(queue);
  while (next && isOnline() && (await deliver(next))) next = nextIn(queue);
  sending.delete(queue);
  for (const change of changes.filter((each) => senders.has(each.made) && queueOf(each) === queue)) {
    answer(change, { ...blankReport, stale: kindOf(change.address)?.stale ?? [] });
    outbox.dispatchEvent(new CustomEvent("wait", { detail: change }));
  }
}

/**
 * The oldest change of a queue that is not postponed, and need not wait for one that is.
 * @param {string} queue
 */
function nextIn(queue) {
  const heldSubjects = new Set();
  for (const change of changes) {
    if (queueOf(change) !== queue) continue;
    const subjects = subjectsOf(change);
    if (!postponed.has(change.made) && !subjects.some((subject) => heldSubjects.has(subject))) return change;
    for (const subject of subjects) heldSubjects.add(subject);
  }
  return undefined;
}

/**
 * @param {Change} change
 * @returns {Promise<boolean>} Whether it is worth trying other changes.
 */
async function deliver(change) {
  try {
    takeReport(change, await send(change));
  } catch (error) {
    if (!isOnline() || error instanceof NotSignedIn) return false;
    takeError(change, error instanceof Error ? error : new Error(String(error)));
  }
  return true;
}

/**
 * @param {Change} change
 * @param {Report} report
 */
function takeReport(change, report) {
  // Someone who is still looking is told of any refusal, and can try again.
  const isWatched = senders.has(change.made);
  if (report.mayPass && !isWatched) {
    postponed.add(change.made);
    return;
  }
  if (report.isRefused && report.notice && !isWatched && isDeliberate(change)) showNotice(report.notice);
  if (!report.isRefused) outbox.dispatchEvent(new CustomEvent("delivery", { detail: change }));
  answer(change, report);
  remove(change);
}

/**
 * @param {Change} change
 * @param {Error} error
 */
function takeError(change, error) {
  const mayPass = !(error instanceof Failure) || error.mayPass;
  if (mayPass) {
    postponed.add(change.made);
    outbox.dispatchEvent(new CustomEvent("failure", { detail: change }));
    return;
  }
  if (senders.has(change.made)) answer(change, Promise.reject(error));
  else if (isDeliberate(change)) say(`The server refused a change that had waited. ${error.message}`, true);
  remove(change);
}

/**
 * Whether the user asked for it, and so must hear if it is dropped. Opening an item or scrolling in it is not asking.
 * @param {Change} change
 */
function isDeliberate({ address, fields }) {
  return address === "/read" || new URLSearchParams(fields).has("on");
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
