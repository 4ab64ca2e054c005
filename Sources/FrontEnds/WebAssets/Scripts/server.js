// Every request that the rest of the script makes. Without the server, panes come from the kept copies and marks wait.

import { canWait } from "./changes.js";
import { isOnline, request } from "./connection.js";
import { parse } from "./dom.js";
import { isOfKeptList } from "./kept-lists.js";
import { finalPane, hasKeptPane, keptPane, rememberPane } from "./kept-panes.js";
import { showMarks, waitingMarks } from "./local-marks.js";
import { enqueue } from "./outbox.js";
import { longTimeout, shortTimeout, sleep, Unreachable } from "./reach.js";

/**
 * What came of a change.
 * @typedef {object} Report
 * @property {boolean} isRefused
 * @property {boolean} [mayPass] Whether the refusal may pass by itself.
 * @property {string} [notice] As markup.
 * @property {string[]} stale
 * @property {string} [destination]
 * @property {Record<string, string>} look
 *
 * A pane, and where it turned out to be.
 * @typedef {{element: HTMLElement, address: string}} Pane
 */

/** After so many milliseconds a kept copy is shown, even though the server's answer is still trickling in. */
const longestWaitWithCopy = 5000;

/**
 * @param {string} address
 * @returns {Promise<Pane>}
 */
export async function fetchPane(address) {
  const url = new URL(address, location.href);
  const kept = isOnline() && !isOfKeptList(url) ? null : await keptPane(url);
  if (kept) return { element: kept, address: url.href };
  try {
    return await fetchBeforeCopy(url);
  } catch (error) {
    if (!(error instanceof Unreachable)) throw error;
    const element = await keptPane(url);
    if (!element) throw new Unreachable("That is not kept on this device, and the server cannot be reached.");
    return { element, address: url.href };
  }
}

/**
 * As `fetchPane`, but an item whose kept copy is as good as the server's is given at once.
 * @param {string} address
 * @returns {Promise<Pane & {fresh?: Promise<Pane | null>}>} With the server's own pane, if that is still to come.
 */
export async function openPane(address) {
  const url = new URL(address, location.href);
  const element = await finalPane(url);
  if (!element) return fetchPane(address);
  const fresh = isOnline() ? fetchFromServer(url, shortTimeout).catch(() => null) : undefined;
  return { element, address: url.href, fresh };
}

/**
 * @param {string} path
 * @param {Record<string, string>} query
 * @param {AbortSignal} [signal] For an answer that the server holds back until it has news. The caller then ends it.
 */
export async function fetchJSON(path, query, signal) {
  const { text } = await request(`${path}?${new URLSearchParams(query)}`, { signal }, signal ? null : shortTimeout);
  return JSON.parse(text);
}

/**
 * For a question that is too long for an address.
 * @param {string} path
 * @param {Record<string, string>} fields
 */
export async function ask(path, fields) {
  const { text } = await request(path, { method: "POST", body: new URLSearchParams(fields) }, shortTimeout);
  return JSON.parse(text);
}

/**
 * Makes a change. A mark, a vote or a place waits if the server cannot be reached, and any other change fails.
 * @param {string} address
 * @param {URLSearchParams | FormData} body
 * @param {{hasStandIn?: boolean}} [options] Whether the caller can do without the server, and so gives up sooner.
 * @returns {Promise<Report>}
 */
export async function post(address, body, options = {}) {
  if (body instanceof URLSearchParams && canWait(address)) return enqueue(address, body);
  const usualTimeout = isOnline() && !options.hasStandIn ? longTimeout : shortTimeout;
  // A large file may fill the connection, so that no ping gets through.
  const timeout = body instanceof FormData ? null : usualTimeout;
  const { text } = await request(address, { method: "POST", body }, timeout);
  return JSON.parse(text);
}

/**
 * Asks the server, but gives up sooner if there is a copy to show instead.
 * @param {URL} url
 */
async function fetchBeforeCopy(url) {
  if (!(await hasKeptPane(url))) return fetchFromServer(url, isOnline() ? longTimeout : shortTimeout);
  const fetching = fetchFromServer(url, shortTimeout);
  // A refresh was asked for, so the old copy is no answer while the site may still give a new one.
  if (url.searchParams.has("fresh")) return fetching;
  const pane = await Promise.race([fetching, sleep(longestWaitWithCopy).then(() => null)]);
  if (!pane) throw new Unreachable();
  return pane;
}

/**
 * @param {URL} url
 * @param {number} timeout
 * @returns {Promise<Pane>}
 */
async function fetchFromServer(url, timeout) {
  const waitingBefore = waitingMarks();
  const { text, address } = await request(url.href, {}, timeout);
  const element = parse(text);
  if (!element?.id) throw new Error("The server's answer is not a part of the reader. Load the page again.");
  if (!element.querySelector(".banner.problem")) rememberPane(url, text);
  // The server wrote the pane without the changes that had not reached it.
  const waiting = new Map([...waitingBefore, ...waitingMarks()]);
  if (waiting.size > 0) showMarks(element, (toggle) => waiting.get(toggle));
  return { element, address };
}
