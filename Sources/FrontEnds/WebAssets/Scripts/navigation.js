// Following links without loading a whole page, and coming back to panes as they were left.

import { isOnline, isOutdated } from "./connection.js";
import { loadDetail } from "./detail-loader.js";
import { all, around, isShown, one, pane, scrollerOf } from "./dom.js";
import { reporting } from "./notices.js";
import { fetchPane, openPane } from "./server.js";

/**
 * One step of the browser's history.
 * @typedef {{id: number, hasPrevious: boolean}} Step
 *
 * How the page was when a step was left.
 * @typedef {object} Scene
 * @property {string} shows
 * @property {string} title
 * @property {number} pageScroll
 * @property {{element: HTMLElement, scroll: number}[]} panes
 *
 * @typedef {"new" | "reloaded" | "restored"} Arrival
 * @typedef {(element: HTMLElement, arrival: Arrival) => void} Listener
 */

const mostScenes = 12;

/** @type {Map<number, Scene>} */
const scenes = new Map();
/** @type {{name: string, listener: Listener}[]} */
const listeners = [];
/** @type {(() => void)[]} */
const leavers = [];
/** @type {(() => void)[]} */
const returners = [];
/** @type {Step} */
let step = history.state ?? { id: Math.random(), hasPrevious: false };
/** Counts moves, so that the answer to one that has been overtaken is dropped. */
let turn = 0;

/**
 * Calls the listener whenever that pane is put into the page.
 * @param {"places" | "list" | "detail"} name
 * @param {Listener} listener
 */
export function onPane(name, listener) {
  listeners.push({ name, listener });
}

/** @param {() => void} listener Is called while the panes that are about to go are still there. */
export function onLeaving(listener) {
  leavers.push(listener);
}

/** @param {() => void} listener Is called after Back or Forward, once the panes are scrolled as they were left. */
export function onReturning(listener) {
  returners.push(listener);
}

export function currentStep() {
  return step.id;
}

/** @returns {string} The name of the pane that the address stands for. */
export function shownPane() {
  return document.body.dataset.shows ?? "list";
}

/**
 * @param {string} address
 * @param {{replaces?: boolean}} [options] Whether it takes the place of the current step.
 */
export async function go(address, options = {}) {
  const ownTurn = ++turn;
  document.body.classList.add("busy");
  const opening = isSidebar(address) ? showableSidebar(address) : openPane(address);
  const [answer, hasScripts] = await Promise.all([opening, loadDetail().then(Boolean, () => false)]).finally(() => {
    if (ownTurn === turn) document.body.classList.remove("busy");
  });
  if (ownTurn !== turn) return;
  leave();
  const url = lasting(answer.address + new URL(address, location.href).hash);
  // The markup of another version needs that version's scripts and styles.
  if (!hasScripts || (isOutdated() && isOnline()))
    return options.replaces ? location.replace(url) : location.assign(url);
  if (options.replaces || url === location.href) {
    step = { ...step, id: Math.random() };
    history.replaceState(step, "", url);
  } else {
    step = { id: Math.random(), hasPrevious: true };
    history.pushState(step, "", url);
  }
  present(answer.element);
  answer.fresh?.then((fresh) => {
    if (fresh && answer.element.isConnected)
      document.dispatchEvent(new CustomEvent("freshpane", { detail: fresh.element }));
  });
}

/** @param {string} address */
function isSidebar(address) {
  const url = new URL(address, location.href);
  return url.pathname === "/places" && !url.searchParams.has("name");
}

/**
 * The sidebar is in the page already, so it is shown at once. places.js then brings an unfinished one up to date.
 * @param {string} address
 * @returns {ReturnType<typeof openPane>}
 */
async function showableSidebar(address) {
  pane("places").dataset.unfinished = "";
  return { element: pane("places"), address: new URL(address, location.href).href };
}

/** @param {string} address Where to go if the reader was opened on this page. */
export async function goBack(address) {
  if (step.hasPrevious) history.back();
  else await go(address, { replaces: true });
}

export async function reloadList() {
  const old = pane("list");
  const { element } = await fetchPane(old.dataset.place ?? "/");
  if (!old.isConnected) return;
  old.replaceWith(element);
  for (const scene of scenes.values()) {
    if (scene.panes[0].element !== old) continue;
    scene.panes[0] = { element, scroll: 0 };
    if (scene.shows === "list") scene.pageScroll = 0;
  }
  if (isShown(element)) scrollerOf(element).scrollTop = 0;
  announce(element, "reloaded");
}

export async function reloadDetail() {
  if (shownPane() !== "detail") return;
  const ownTurn = turn;
  const { element } = await fetchPane(location.href);
  if (ownTurn !== turn) return;
  const scroll = scrollerOf(pane("detail")).scrollTop;
  const focused = document.activeElement?.id;
  pane("detail").replaceWith(element);
  scrollerOf(element).scrollTop = scroll;
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  announce(element, "reloaded");
}

export function startNavigation() {
  history.scrollRestoration = "manual";
  history.replaceState(step, "", lasting(location.href));
  addEventListener("popstate", (event) => restore(event.state));
  // On the window, so that it gets only the links that every listener on the document has left.
  addEventListener("click", follow);
  for (const element of [pane("places"), pane("list"), pane("detail")]) announce(element, "new");
}

/** @param {MouseEvent} event */
function follow(event) {
  const link = around(event.target, "a[href]");
  const isPlainClick = !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (!(link instanceof HTMLAnchorElement) || !isPlainClick) return;
  if (link.origin !== location.origin || link.target || link.hasAttribute("download")) return;
  event.preventDefault();
  if (link.getAttribute("href")?.startsWith("#")) {
    showAnchor(link.hash);
  } else if (link.matches("[data-key~=back]")) {
    reporting(goBack(link.href));
  } else {
    // However many stories and sides have been read, Back is one step from the list.
    const isSideways = link.matches(".row a, .tabs a, [data-key~=refresh]");
    reporting(go(link.href, { replaces: isSideways && shownPane() === "detail" }));
  }
}

/** @param {string} hash */
function showAnchor(hash) {
  const target = document.getElementById(decodeURIComponent(hash.slice(1)));
  if (!target) return;
  for (const fold of all("details", pane("detail"))) {
    if (fold instanceof HTMLDetailsElement && fold.contains(target)) fold.open = true;
  }
  // A section is read from its start, and a footnote with what is around it.
  target.scrollIntoView({ block: target.matches(".anchor") ? "start" : "center" });
  (one("a", target) ?? target).focus({ preventScroll: true });
}

/** @param {HTMLElement} element */
function present(element) {
  if (!element.isConnected) document.getElementById(element.id)?.replaceWith(element);
  if (element.id === "list") pane("detail").replaceWith(emptyDetail());
  document.body.dataset.shows = element.id;
  document.title = `${element.dataset.title} · agg`;
  document.documentElement.scrollTop = 0;
  element.tabIndex = -1;
  (one("input[autofocus], textarea[autofocus]", element) ?? element).focus({ preventScroll: true });
  announce(element, "new");
  if (element.id === "list") announce(pane("detail"), "new");
}

function leave() {
  for (const listener of leavers) listener();
  scenes.delete(step.id);
  scenes.set(step.id, {
    shows: shownPane(),
    title: document.title,
    pageScroll: document.documentElement.scrollTop,
    panes: [pane("list"), pane("detail")].map((element) => ({ element, scroll: element.scrollTop })),
  });
  for (const id of [...scenes.keys()].slice(0, -mostScenes)) scenes.delete(id);
}

/** @param {Step | null} target */
function restore(target) {
  // The picture viewer adds an entry to the history, which belongs to the same step.
  if (target?.id === step.id) return;
  const scene = target && scenes.get(target.id);
  if (!target || !scene) return location.reload();
  turn++;
  leave();
  step = target;
  document.body.classList.remove("busy");
  document.body.dataset.shows = scene.shows;
  document.title = scene.title;
  const returning = scene.panes.filter(({ element }) => !element.isConnected);
  for (const { element, scroll } of returning) {
    document.getElementById(element.id)?.replaceWith(element);
    element.scrollTop = scroll;
  }
  document.documentElement.scrollTop = scene.pageScroll;
  for (const listener of returners) listener();
  for (const { element } of returning) announce(element, "restored");
  if (scene.shows === "places") announce(pane("places"), "restored");
}

/**
 * @param {HTMLElement} element
 * @param {Arrival} arrival
 */
function announce(element, arrival) {
  for (const { name, listener } of listeners) {
    if (name === element.id) listener(element, arrival);
  }
}

function emptyDetail() {
  const element = document.createElement("section");
  element.id = "detail";
  return element;
}

/**
 * The address without what was meant for one showing only.
 * @param {string} address
 */
function lasting(address) {
  const url = new URL(address);
  for (const name of ["notice", "fresh"]) {
    if (url.searchParams.has(name)) url.searchParams.delete(name);
  }
  return url.href;
}
