// Showing what has changed elsewhere, without moving anything that the user is looking at.

import { connection, isOnline } from "./connection.js";
import { all, one, pane } from "./dom.js";
import { scheduleUpdate } from "./keeping.js";
import { rows } from "./list.js";
import { showMarks, showWaitingMarks, waitingMarks } from "./local-marks.js";
import { onPane, reloadDetail, reloadList } from "./navigation.js";
import { reporting } from "./notices.js";
import { sendWaiting } from "./outbox.js";
import { reloadPlaces } from "./places.js";
import { sleep, Unreachable } from "./reach.js";
import { ask, fetchJSON } from "./server.js";
import { showUnread } from "./unread.js";

/**
 * @typedef {{topics: string[], token: string, look: Record<string, string>}} News
 * @typedef {{toggles?: Record<string, boolean>, fresh: number, rules: string, unread?: number}} States
 */

/** In milliseconds. */
const pauseAfterNews = 400;
const pauseAfterFailure = 5_000;

/** Counts what the user does, so that an answer from before it is not taken for the truth. */
let userActions = 0;
/** Counts requests for the marks, so that only the answer to the last is shown. */
let turn = 0;

/** @param {Record<string, string>} look */
export function applyLook(look) {
  const { dataset } = document.documentElement;
  // Every change is answered with the look, and setting a value anew would have all rows laid out again.
  for (const [name, value] of Object.entries(look)) if (dataset[name] !== value) dataset[name] = value;
}

/** Brings the marks up to date, and offers any stories that have arrived. */
export async function syncMarks() {
  try {
    if (isOnline()) await syncWithServer();
  } catch (error) {
    if (!(error instanceof Unreachable)) throw error;
  }
  if (!isOnline()) showWaitingMarks(document);
}

async function syncWithServer() {
  const ownTurn = ++turn;
  const list = pane("list");
  const refs = [pane("detail"), ...rows()].flatMap((element) => element.dataset.ref ?? []);
  const thread = one("[data-opened] [name=thread]", pane("detail"))?.getAttribute("value") ?? "";
  const userActionsBefore = userActions;
  const waitingBefore = waitingMarks();
  /** @type {States} */
  const states = await ask("/marks", {
    refs: refs.join(),
    thread,
    in: list.dataset.place ?? "/",
    through: list.dataset.through ?? "",
  });
  if (ownTurn !== turn || userActions !== userActionsBefore || !list.isConnected || !states.toggles) return;
  // The server answered without the changes that had not reached it.
  const toggles = new Map([
    ...commentTogglesOff(),
    ...Object.entries(states.toggles),
    ...waitingBefore,
    ...waitingMarks(),
  ]);
  showMarks(document, (address) => toggles.get(address));
  showUnread(states.unread);
  const isOutdated = "kept" in list.dataset || ("rules" in list.dataset && list.dataset.rules !== states.rules);
  if (states.fresh === 0 && !isOutdated) return one(".fresh", list)?.remove();
  if (rows().length === 0) return reloadList();
  const news = states.fresh === 1 ? "1 new item" : `${states.fresh >= 100 ? "99+" : states.fresh} new items`;
  offerReload(states.fresh > 0 ? news : "Update the list");
}

export function startLiveUpdates() {
  document.addEventListener("submit", () => userActions++, { capture: true });
  onPane("list", (list, arrival) => (arrival === "restored" || "uncounted" in list.dataset) && reporting(syncMarks()));
  onPane(
    "detail",
    (detail, arrival) => arrival === "restored" && reporting(detail.dataset.follows ? reloadDetail() : syncMarks()),
  );
  // A kept copy was shown at once, and may have lacked a mark that was just made elsewhere.
  document.addEventListener("freshpane", () => reporting(syncMarks()));
  connection.addEventListener("change", () => isOnline() && reporting(catchUp()));
  listen();
}

async function catchUp() {
  await sendWaiting();
  await Promise.all([syncMarks(), reloadPlaces()]);
}

/** A page that is out of sight asks nothing, and holds none of the browser's few connections. */
async function listen() {
  let token = document.body.dataset.since ?? "";
  for (;;) {
    if (document.hidden) await nextEvent(document, "visibilitychange");
    if (!isOnline()) await nextEvent(connection, "change");
    const stop = new AbortController();
    document.addEventListener("visibilitychange", () => stop.abort(), { signal: stop.signal });
    // A request that was open when the network went may never end.
    connection.addEventListener("change", () => isOnline() || stop.abort(), { signal: stop.signal });
    try {
      /** @type {News} */
      const news = await fetchJSON("/changes", { since: token }, stop.signal);
      await takeIn(news);
      token = news.token;
      await sleep(pauseAfterNews);
    } catch {
      // Nobody asked for this, so a failure is not worth a message.
      if (!stop.signal.aborted) await sleep(pauseAfterFailure);
    } finally {
      stop.abort();
    }
  }
}

/** @param {News} news */
async function takeIn({ topics, look }) {
  if (topics.length === 0) return;
  scheduleUpdate();
  if (topics.includes("settings")) applyLook(look);
  if (topics.includes("filters")) document.dispatchEvent(new Event("filterschange"));
  const follows = pane("detail").dataset.follows?.split(" ") ?? [];
  const isOutdated = follows.some((topic) => topics.includes(topic)) && !hasTyping(pane("detail"));
  await Promise.all([syncMarks(), reloadPlaces(), isOutdated && reloadDetail()]);
}

/** @returns {[string, boolean][]} Of the comments' toggles, the server names only those that are on. */
function commentTogglesOff() {
  return all(".comment .actions form").map((form) => [form.getAttribute("action") ?? "", false]);
}

/** @param {string} label */
function offerReload(label) {
  const button = one(".fresh", pane("list")) ?? document.createElement("button");
  button.className = "button primary fresh";
  button.textContent = label;
  button.onclick = () => reporting(reloadList());
  if (!button.isConnected) one(".bar", pane("list"))?.append(button);
}

/** @param {HTMLElement} element */
function hasTyping(element) {
  return all("input", element).some((field) => field instanceof HTMLInputElement && field.value !== field.defaultValue);
}

/**
 * @param {EventTarget} target
 * @param {string} name
 */
function nextEvent(target, name) {
  return new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));
}
