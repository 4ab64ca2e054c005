// Showing what has changed elsewhere, without moving anything that the user is looking at.

import { all, one, pane } from "./dom.js";
import { rows } from "./list.js";
import { onPane, reloadDetail, reloadList } from "./navigation.js";
import { reporting } from "./notices.js";
import { reloadPlaces } from "./places.js";
import { ask, fetchJSON, pendingChanges } from "./server.js";
import { setToggle } from "./toggles.js";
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

/** @param {Record<string, string>} look */
export function applyLook(look) {
  Object.assign(document.documentElement.dataset, look);
}

/** Brings the marks up to date, and offers any stories that have arrived. */
export async function syncMarks() {
  const list = pane("list");
  const refs = [pane("detail"), ...rows()].flatMap((element) => element.dataset.ref ?? []);
  const thread = one("[data-opened] [name=thread]", pane("detail"))?.getAttribute("value") ?? "";
  const userActionsBefore = userActions;
  /** @type {States} */
  const states = await ask("/marks", {
    refs: refs.join(),
    thread,
    in: list.dataset.place ?? "/",
    through: list.dataset.through ?? "",
  });
  if (userActions !== userActionsBefore || !list.isConnected || !states.toggles) return;
  showToggles(states.toggles);
  showUnread(states.unread);
  const isOutdated = "rules" in list.dataset && list.dataset.rules !== states.rules;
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
  listen();
}

/** A page that is out of sight asks nothing, and holds none of the browser's few connections. */
async function listen() {
  let token = document.body.dataset.since ?? "";
  for (;;) {
    if (document.hidden) await nextVisibilityChange();
    const stop = new AbortController();
    document.addEventListener("visibilitychange", () => stop.abort(), { signal: stop.signal });
    try {
      /** @type {News} */
      const news = await fetchJSON("/changes", { since: token }, stop.signal);
      await takeIn(news);
      token = news.token;
      await sleep(pauseAfterNews);
    } catch {
      // Nobody asked for this, and whatever the user does next says that the server is away.
      if (!stop.signal.aborted) await sleep(pauseAfterFailure);
    } finally {
      stop.abort();
    }
  }
}

/** @param {News} news */
async function takeIn({ topics, look }) {
  if (topics.length === 0) return;
  if (topics.includes("settings")) applyLook(look);
  const follows = pane("detail").dataset.follows?.split(" ") ?? [];
  const isOutdated = follows.some((topic) => topics.includes(topic)) && !hasTyping(pane("detail"));
  await Promise.all([syncMarks(), reloadPlaces(), isOutdated && reloadDetail()]);
}

/** @param {Record<string, boolean>} toggles */
function showToggles(toggles) {
  for (const form of all("form[action^='/item/']")) {
    const address = form.getAttribute("action") ?? "";
    const isChanging = pendingChanges(address) || pendingChanges(address.replace(/\/read$/, "/opened"));
    if (address in toggles && !isChanging) setToggle(form, toggles[address]);
  }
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

function nextVisibilityChange() {
  return new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
}

/** @param {number} milliseconds */
function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
