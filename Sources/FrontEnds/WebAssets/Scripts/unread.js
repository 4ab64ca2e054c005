// The count of unread rows in a list's bar.

import { all, one, pane } from "./dom.js";

/** @param {number | undefined} count */
export function showUnread(count) {
  if (count === undefined) return;
  const text = count < 10_000 ? String(count) : `${Math.floor(count / 1000)}k`;
  for (const figure of all("[data-filter] .count", pane("list"))) figure.textContent = text;
}

/** Whether the list is known to have nothing unread, in the rows that are not loaded too. */
export function isAllRead() {
  return one("[data-filter] .count", pane("list"))?.textContent === "0";
}

/**
 * Counts a row's new mark at once, which the server's own count then confirms.
 * @param {HTMLElement} row
 * @param {boolean} isRead
 */
export function setRowRead(row, isRead) {
  if (row.matches(".read") === isRead) return;
  row.classList.toggle("read", isRead);
  if (!row.isConnected) return;
  // A count in thousands is not a number, and would seldom change anyway.
  const count = Number(one("[data-filter] .count", pane("list"))?.textContent || Number.NaN);
  if (!Number.isNaN(count)) showUnread(Math.max(0, count + (isRead ? -1 : 1)));
}
