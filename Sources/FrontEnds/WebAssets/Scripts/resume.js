// Going back to the same row or paragraph after a reload, which a phone does whenever it has dropped the page.

import { loadDetail } from "./detail-loader.js";
import { isShown, pane, scrollerOf } from "./dom.js";
import { loadRows, rows, rowsFromScreen } from "./list.js";
import { currentStep, onLeaving } from "./navigation.js";
import { reporting } from "./notices.js";

/**
 * @typedef {object} Bookmark
 * @property {number} rowCount How many rows there were, down to the last of `rows`.
 * @property {{ref?: string, top: number}[]} rows The first on the screen and some after it, as any may have gone.
 * @property {number} detailScroll
 */

const rowsKept = 10;

export function startResuming() {
  onLeaving(note);
  document.addEventListener("visibilitychange", note);
  addEventListener("pagehide", note);
  const kept = sessionStorage.getItem(name());
  if (kept) reporting(resume(JSON.parse(kept)));
}

function name() {
  return `place ${currentStep()}`;
}

function note() {
  const ahead = isShown(pane("list")) ? rowsFromScreen() : [];
  const passedCount = Math.max(0, rows().indexOf(ahead[0]));
  const inSight = passedCount === 0 ? [] : ahead.slice(0, rowsKept);
  /** @type {Bookmark} */
  const bookmark = {
    rowCount: passedCount + inSight.length,
    rows: inSight.map((row) => ({ ref: row.dataset.ref, top: row.getBoundingClientRect().top })),
    detailScroll: isShown(pane("detail")) ? scrollerOf(pane("detail")).scrollTop : 0,
  };
  sessionStorage.setItem(name(), JSON.stringify(bookmark));
}

/** @param {Bookmark} bookmark */
async function resume(bookmark) {
  // The place in a thread or a long text is kept by the server.
  const isScrolled = bookmark.detailScroll > 0 && !(await loadDetail()).isItemPlaced();
  if (isScrolled) scrollerOf(pane("detail")).scrollTop = bookmark.detailScroll;
  const list = pane("list");
  await loadRows(bookmark.rowCount + rowsKept);
  if (!list.isConnected || !isShown(list)) return;
  for (const { ref, top } of bookmark.rows) {
    const row = rows().find((each) => each.dataset.ref === ref);
    if (!row) continue;
    // The user has not scrolled past the rows above, which may be new.
    for (const above of rows().slice(0, rows().indexOf(row))) above.classList.add("passed");
    scrollerOf(list).scrollTop += row.getBoundingClientRect().top - top;
    return;
  }
}
