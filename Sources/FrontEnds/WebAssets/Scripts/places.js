// The pane of lists, folders and feeds.

import { all, around, isShown, one, pane } from "./dom.js";
import { go, onPane } from "./navigation.js";
import { reporting } from "./notices.js";
import { fetchPane } from "./server.js";

/** Counts reloads, so that only the last is shown. */
let turn = 0;

/** Only the list of places is replaced, so that its scrolling and what is typed above it stay. */
export async function reloadPlaces() {
  if (!isShown(pane("places"))) return;
  const ownTurn = ++turn;
  const query = new URLSearchParams({ in: pane("list").dataset.place ?? "/", name: nameField()?.value ?? "" });
  const { element } = await fetchPane(`/places?${query}`);
  const old = one(".outline", pane("places"));
  const fresh = one(".outline", element);
  if (ownTurn !== turn || !old || !fresh || old.isEqualNode(fresh)) return;
  const focus = all("a, button", old).findIndex((control) => control.matches(":focus"));
  old.replaceWith(fresh);
  all("a, button", fresh)[focus]?.focus({ preventScroll: true });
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
  onPane("places", (element, arrival) => (arrival === "restored" || "unfinished" in element.dataset) && reload());
  onPane("list", markCurrent);
  matchMedia("(min-width: 1100px)").addEventListener("change", reload);
  document.addEventListener("input", (event) => event.target === nameField() && reload());
  document.addEventListener("submit", (event) => {
    if (!around(event.target, ".jump")) return;
    event.preventDefault();
    reporting(reloadPlaces().then(() => one(".outline a", pane("places"))?.click()));
  });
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
