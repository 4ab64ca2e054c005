// The pane of lists, folders and feeds.

import { afterPaint, all, around, isShown, one, pane } from "./dom.js";
import { showSiteIcons } from "./icons.js";
import { go, goBack, onPane } from "./navigation.js";
import { reporting } from "./notices.js";
import { fetchJSON, fetchPane } from "./server.js";

/** Counts reloads, so that only the last is shown. */
let turn = 0;

/** @type {WeakMap<Element, string>} Each part of the pane as the server wrote it, before icons were added. */
const markups = new WeakMap();

/** Only the list of places and the footer are replaced, so that the scrolling and what is typed stay. */
export async function reloadPlaces() {
  const ownTurn = ++turn;
  if (!isShown(pane("places"))) {
    // Without the server the mark stays as it is.
    const answer = await fetchJSON("/places/news", {}).catch(() => null);
    if (answer && ownTurn === turn) showNews(answer.news);
    return;
  }
  const query = new URLSearchParams({ in: pane("list").dataset.place ?? "/", name: nameField()?.value ?? "" });
  const { element } = await fetchPane(`/places?${query}`);
  if (ownTurn !== turn) return;
  replacePart(".outline", element);
  replacePart("footer", element);
  showNews(element.dataset.news);
  showSiteIcons();
}

/**
 * @param {1 | -1} direction
 * @param {string} [condition] A selector that the place's link must match.
 * @returns {Promise<string | null | undefined>} The address of the nearest such place.
 */
export async function findPlace(direction, condition = "*") {
  const { element } = await fetchPane(`/places?${new URLSearchParams({ in: pane("list").dataset.place ?? "/" })}`);
  const links = all(".outline a:not(.button)", element);
  if (direction < 0) links.reverse();
  const ahead = links.slice(links.findIndex((link) => link.matches("[aria-current]")) + 1);
  return ahead.find((link) => link.matches(condition))?.getAttribute("href");
}

export async function askForPlace() {
  if (!isShown(pane("places"))) await go("/places");
  nameField()?.focus();
}

export function startPlaces() {
  const reload = () => reporting(reloadPlaces());
  onPane(
    "places",
    (element, arrival) => (arrival === "restored" || "unfinished" in element.dataset) && afterPaint(reload),
  );
  onPane("places", () => afterPaint(showSiteIcons));
  onPane("places", (element) => showNews(element.dataset.news));
  onPane("list", () => showNews(pane("places").dataset.news));
  onPane("list", markCurrent);
  document.addEventListener("click", (event) => {
    if (!around(event.target, "#places .close")) return;
    event.preventDefault();
    reporting(goBack(pane("list").dataset.place ?? "/"));
  });
  matchMedia("(min-width: 1100px)").addEventListener("change", reload);
  document.addEventListener("input", (event) => event.target === nameField() && reload());
  document.addEventListener("submit", (event) => {
    if (!around(event.target, ".jump")) return;
    event.preventDefault();
    reporting(reloadPlaces().then(() => one(".outline a", pane("places"))?.click()));
  });
}

/**
 * @param {string} selector
 * @param {HTMLElement} freshPane
 */
function replacePart(selector, freshPane) {
  const old = one(selector, pane("places"));
  const fresh = one(selector, freshPane);
  if (!old || !fresh || fresh.outerHTML === (markups.get(old) ?? old.outerHTML)) return;
  const focus = all("a, button", old).findIndex((control) => control.matches(":focus"));
  markups.set(fresh, fresh.outerHTML);
  old.replaceWith(fresh);
  all("a, button", fresh)[focus]?.focus({ preventScroll: true });
}

/**
 * The style sheet marks the Lists button while the pane has `data-news`.
 * @param {string | undefined} news What is new in the inbox and in watched threads.
 */
function showNews(news) {
  if (news) pane("places").dataset.news = news;
  else delete pane("places").dataset.news;
  one(".to-places")?.setAttribute("aria-description", news ?? "");
}

function markCurrent() {
  for (const link of all(".outline a", pane("places"))) {
    if (link.getAttribute("href") === pane("list").dataset.place) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  const field = nameField();
  if (!field?.value) return;
  field.value = "";
  reporting(reloadPlaces());
}

function nameField() {
  const field = one(".jump input", pane("places"));
  return field instanceof HTMLInputElement ? field : null;
}
