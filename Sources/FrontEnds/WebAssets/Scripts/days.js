// Headings that part a list by day. The script writes them, since only the browser knows its time zone.

import { all, one } from "./dom.js";
import { make } from "./elements.js";

const dayLength = 86_400_000;
/** Older rows are headed by their month, or a quiet feed would have a heading over every row. */
const daysNamed = 7;

/** The reader's words are English, but the order of day and month is the user's. */
const locale = navigator.language.startsWith("en") ? navigator.language : "en-GB";
/** @type {Intl.DateTimeFormat | undefined} */
let dayFormat;
/** @type {Intl.DateTimeFormat | undefined} */
let monthFormat;

/**
 * Heads the rows that have been added since the last call. The rows are hidden until the first, so none is seen to move.
 * @param {HTMLElement} list
 */
export function headDays(list) {
  const rows = one(".rows[data-by-day]", list);
  if (!rows) return;
  // One day counts as today for all of a list's pages, even if midnight comes between them.
  rows.dataset.today ??= String(dayNumber(new Date()));
  let last = all(".day", rows).at(-1)?.textContent;
  for (const row of all(".row:not([data-day])", rows)) {
    const time = one("time", row)?.getAttribute("datetime");
    const name = time ? nameOfDay(new Date(time), Number(rows.dataset.today)) : "Undated";
    row.dataset.day = name;
    if (name !== last) row.before(heading(name));
    last = name;
  }
}

/**
 * @param {Date} date
 * @param {number} today
 */
function nameOfDay(date, today) {
  const age = today - dayNumber(date);
  if (age <= 0) return "Today";
  if (age === 1) return "Yesterday";
  if (age < daysNamed) {
    dayFormat ??= new Intl.DateTimeFormat(locale, { weekday: "long", day: "numeric", month: "long" });
    return dayFormat.format(date);
  }
  monthFormat ??= new Intl.DateTimeFormat(locale, { month: "long", year: "numeric" });
  return monthFormat.format(date);
}

/**
 * Counts calendar days in the browser's zone, where not every day has 24 hours.
 * @param {Date} date
 */
function dayNumber(date) {
  return Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) / dayLength;
}

/** @param {string} name */
function heading(name) {
  return make("li", { className: "day" }, make("h2", { textContent: name }));
}
