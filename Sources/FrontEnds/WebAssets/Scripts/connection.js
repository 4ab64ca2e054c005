// Requests to the server, and what they show: whether it can be reached, its version and its clock.

import { isFromServer, isSignedOut, ping, shortTimeout, Unreachable, whileReachable } from "./reach.js";

/** @typedef {{text: string, address: string}} Answer */

/** The pause between two attempts to reach the server grows from the first to the second, in milliseconds. */
const firstPause = 1000;
const longestPause = 10_000;
const clockKey = "clock";

/** The server answered, but with an error. */
export class Failure extends Error {
  /**
   * @param {string} message
   * @param {boolean} mayPass Whether the same request may succeed later.
   */
  constructor(message, mayPass) {
    super(message);
    this.mayPass = mayPass;
  }
}

export class NotSignedIn extends Failure {}

/** Something answered in the server's place. */
class ProxyAnswer extends Error {}

/** Sends `change` when the server goes or comes back, and `upgrade` when it turns out to have another version. */
export const connection = new EventTarget();

let isReachable = true;
let isUpgraded = false;
let retryTimer = 0;

export function isOnline() {
  return isReachable;
}

/** Whether the server has another version than the one that wrote this page. */
export function isOutdated() {
  return isUpgraded;
}

/** The time by the server's clock, in milliseconds. A phone's own clock may be wrong. */
export function serverTime() {
  return Date.now() + Number(localStorage.getItem(clockKey));
}

export function startConnection() {
  const check = () => retry(firstPause);
  addEventListener("online", check);
  addEventListener("offline", check);
  document.addEventListener("visibilitychange", () => isReachable || check());
}

/** @param {boolean} isNowReachable */
export function setOnline(isNowReachable) {
  if (isReachable === isNowReachable) return;
  isReachable = isNowReachable;
  clearTimeout(retryTimer);
  if (!isReachable) retryTimer = setTimeout(retry, firstPause, firstPause);
  connection.dispatchEvent(new Event("change"));
}

/**
 * Throws `Unreachable` or a `Failure`.
 * @param {string} address
 * @param {RequestInit} options
 * @param {number | null} timeout For the pings that watch the request, or `null` for no pings.
 * @returns {Promise<Answer>}
 */
export async function request(address, options, timeout) {
  const givingUp = new AbortController();
  const signal = options.signal ?? givingUp.signal;
  const headers = { "Agg-Script": "1", ...options.headers };
  try {
    const exchanging = exchange(address, { ...options, headers, signal });
    return await (timeout === null ? exchanging : whileReachable(exchanging, timeout));
  } catch (error) {
    if (error instanceof Failure || options.signal?.aborted) throw error;
    givingUp.abort();
    // A proxy that fails on one request still lets a ping through, and one whose server is down does not.
    if (error instanceof ProxyAnswer && (await ping(shortTimeout))) throw new Unreachable(error.message);
    setOnline(false);
    throw new Unreachable();
  }
}

/**
 * @param {string} address
 * @param {RequestInit} options
 */
async function exchange(address, options) {
  const sent = Date.now();
  const response = await fetch(address, options);
  if (!isFromServer(response)) throw refusalByProxy(response);
  noteClock(Number(response.headers.get("Agg-Time")), sent);
  if (isSignedOut(response)) {
    location.reload();
    throw new NotSignedIn("You are signed out.", true);
  }
  noteVersion(response.headers.get("Agg-Version"));
  const text = await response.text();
  setOnline(true);
  if (!response.ok) throw new Failure(text, response.status >= 500);
  return { text, address: response.url };
}

/** @param {Response} response */
function refusalByProxy(response) {
  if (response.status === 413) return new Failure("That is too large to send.", false);
  return new ProxyAnswer(`A proxy in front of the server answered with status ${response.status}. Try again.`);
}

/**
 * The server read its clock between our request and its answer. The difference changes only if it contradicts that.
 * @param {number} time
 * @param {number} sent
 */
function noteClock(time, sent) {
  const known = Number(localStorage.getItem(clockKey));
  const difference = Math.min(Math.max(known, time - Date.now()), time - sent);
  if (difference !== known) localStorage.setItem(clockKey, String(difference));
}

/** @param {string | null} version */
function noteVersion(version) {
  if (isUpgraded || version === document.body.dataset.version) return;
  isUpgraded = true;
  connection.dispatchEvent(new Event("upgrade"));
}

/**
 * Asks for the server until it answers. A page that is out of sight asks nothing.
 * @param {number} pause
 */
async function retry(pause) {
  if (document.hidden) return;
  setOnline(await ping(shortTimeout));
  clearTimeout(retryTimer);
  if (!isReachable) retryTimer = setTimeout(retry, pause, Math.min(2 * pause, longestPause));
}
