// The list of stories: growing as it is scrolled, marking what has passed, and the selected row.

import { firstWhere } from "./bisection.js";
import { headDays } from "./days.js";
import { forgetHeights, startDistantRows, watchRows } from "./distant-rows.js";
import { all, around, isShown, one, pane } from "./dom.js";
import { go, onPane, shownPane } from "./navigation.js";
import { reporting, showNotice } from "./notices.js";
import { fetchPane, post } from "./server.js";
import { setToggle } from "./toggles.js";
import { isAllRead } from "./unread.js";

/** More rows are fetched when the end is within so many pixels of the screen. */
const lookAhead = 1200;

/** @type {Promise<void> | null} */
let loading = null;

export function rows() {
  return all(".row", pane("list"));
}

/** The first row on the screen, and all that follow it. */
export function rowsFromScreen() {
  const listed = rows();
  return listed.slice(firstWhere(listed.length, (index) => !hasPassed(listed[index])));
}

export function selectedRow() {
  return one(".row.selected", pane("list"));
}

/** @param {HTMLElement | null | undefined} row */
export function selectRow(row) {
  if (!row) return;
  highlight(row);
  one(".title", row)?.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
}

/** @param {number} steps From the selected row or, with none, from just above the first on the screen. */
export function moveSelection(steps) {
  const list = rows();
  const selected = selectedRow();
  const from = selected ? list.indexOf(selected) : list.indexOf(rowsFromScreen()[0]) - 1;
  selectRow(list[Math.max(0, Math.min(list.length - 1, from + steps))]);
}

/**
 * @param {HTMLElement | null} row
 * @param {Record<string, string>} [side] Parameters that choose a side of the story.
 */
export async function openRow(row, side = {}) {
  const link = one(".title", row);
  if (!row || !(link instanceof HTMLAnchorElement)) return;
  const url = new URL(link.href);
  for (const [name, value] of Object.entries(side)) url.searchParams.set(name, value);
  highlight(row);
  if (isShown(row)) row.scrollIntoView({ block: "nearest" });
  await go(url.href, { replaces: shownPane() === "detail" });
}

/**
 * The nearest unread row after the selected one, or before it. More of the list is fetched if need be, and after the
 * last row comes the first.
 * @param {1 | -1} direction
 * @returns {Promise<HTMLElement | undefined>}
 */
export async function findUnread(direction) {
  const ordered = direction > 0 ? rows() : rows().reverse();
  const ahead = ordered.slice(ordered.findIndex((row) => row.matches(".selected")) + 1);
  const found = ahead.find((row) => !row.matches(".read"));
  if (found || direction < 0) return found;
  if (!nextLink() || isAllRead()) return ordered.find((row) => !row.matches(".read, .selected"));
  await loadMore();
  return findUnread(direction);
}

/** The address of the next list with unread items. A list that was drawn from stale counts is asked for again. */
export async function findNextList() {
  const list = pane("list");
  if (!("uncounted" in list.dataset)) return list.dataset.next;
  const { element } = await fetchPane(list.dataset.place ?? "/").catch(() => ({ element: list }));
  return element.dataset.next;
}

/** @param {number} count Loads the list until it has so many rows, or ends. */
export async function loadRows(count) {
  while (rows().length < count && nextLink()) await loadMore();
}

/** Reads the last page again, after which the library has gained older stories. */
export async function extendList() {
  const list = pane("list");
  await append(list, list.dataset.lastPage ?? list.dataset.place ?? "/");
  onScroll();
}

export function startList() {
  document.addEventListener("scroll", onScroll, { capture: true, passive: true });
  document.addEventListener("click", (event) => {
    const link = around(event.target, "#list a");
    const row = around(link, ".row");
    if (row) highlight(row);
    if (!link?.matches("[rel=next]")) return;
    event.preventDefault();
    reporting(loadMore());
  });
  startDistantRows();
  onPane("list", headDays);
  // A list that comes back from the history has lost its rows' heights.
  onPane("list", forgetHeights);
  onPane("list", onScroll);
  onPane("detail", (detail, arrival) => {
    const row = rows().find((each) => each.dataset.ref && each.dataset.ref === detail.dataset.ref);
    if (row) highlight(row);
    if (arrival === "restored" && shownPane() === "list") returnToRow();
  });
}

/** The list stays just as it was left, unless the reader has gone on to a story that is off the screen. */
function returnToRow() {
  const row = selectedRow();
  if (!row) return;
  one(".title", row)?.focus({ preventScroll: true });
  if (hasPassed(row) || row.getBoundingClientRect().top > innerHeight) row.scrollIntoView({ block: "center" });
}

/** @param {HTMLElement} row */
function highlight(row) {
  selectedRow()?.classList.remove("selected");
  row.classList.add("selected");
}

function onScroll() {
  if (!isShown(pane("list"))) return;
  const link = nextLink();
  const isNear = link && link.getBoundingClientRect().top < innerHeight + lookAhead;
  if (isNear && !loading && !link.matches(".failed")) reporting(loadMore().then(onScroll));
  const isMarking = document.documentElement.dataset.marksOnScroll === "true" && "rules" in pane("list").dataset;
  if (isMarking) reporting(markPassed());
}

function nextLink() {
  return one(".end a[rel=next]", pane("list"));
}

function loadMore() {
  const link = nextLink();
  loading ??= append(pane("list"), link?.getAttribute("href") ?? "")
    .catch((error) => {
      // From now on it is the user who asks, by pressing the link.
      link?.classList.add("failed");
      throw error;
    })
    .finally(() => {
      loading = null;
    });
  return loading;
}

/**
 * A server that has been restarted begins the list again, so rows that are here already are passed over.
 * @param {HTMLElement} list
 * @param {string} address
 */
async function append(list, address) {
  const { element: page } = await fetchPane(address);
  const problem = one(".banner.problem", page);
  if (problem && !one(".row", page)) throw new Error(problem.textContent ?? "");
  const known = new Set(all(".row", list).map((row) => row.dataset.ref));
  one(".rows", list)?.append(...all(".row", page).filter((row) => !row.dataset.ref || !known.has(row.dataset.ref)));
  one(".end", list)?.replaceChildren(...all(".end > *", page));
  list.dataset.lastPage = address;
  headDays(list);
  watchRows();
}

/** @param {HTMLElement} row */
function hasPassed(row) {
  const edge = one(".bar", pane("list"))?.getBoundingClientRect().bottom ?? 0;
  return row.getBoundingClientRect().bottom <= edge;
}

/** A row is marked only the first time that it passes, so one that is made unread again stays so. */
async function markPassed() {
  const passed = [];
  for (const row of all(".row:not(.passed)", pane("list"))) {
    if (!hasPassed(row)) break;
    passed.push(row);
  }
  for (const row of passed) row.classList.add("passed");
  await markRead(passed);
}

/**
 * Shows rows as read at once, and as they were if the server does not take the change.
 * @param {HTMLElement[]} candidates
 * @param {{isUndoable?: boolean}} [options]
 */
export async function markRead(candidates, options = {}) {
  const unread = candidates.filter((row) => row.dataset.ref && !row.matches(".read"));
  if (unread.length === 0) return;
  const forms = unread.flatMap((row) => all("form[action^='/item/'][action$='/read']", row));
  const fields = new URLSearchParams({ refs: unread.map((row) => row.dataset.ref).join() });
  if (options.isUndoable) fields.set("undoable", "");
  let isTaken = false;
  for (const form of forms) setToggle(form, true);
  try {
    const report = await post("/read", fields);
    isTaken = !report.isRefused;
    if (report.notice) showNotice(report.notice);
  } finally {
    for (const form of isTaken ? [] : forms) setToggle(form, false);
  }
}
