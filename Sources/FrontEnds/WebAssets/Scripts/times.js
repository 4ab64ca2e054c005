// Keeping every time current, and in the browser's zone. Prose.swift writes the three kinds.

import { all, around } from "./dom.js";

/** The same units as the server's, so that a page which has just come does not change. */
const units = [
  { suffix: "y", noun: "year", minutes: 525_600, least: 1 },
  { suffix: "mo", noun: "month", minutes: 43_200, least: 2 },
  { suffix: "d", noun: "day", minutes: 1440, least: 1 },
  { suffix: "h", noun: "hour", minutes: 60, least: 1 },
  { suffix: "m", noun: "minute", minutes: 1, least: 1 },
];
const minute = 60_000;

/** @type {Intl.DateTimeFormat | undefined} It is slow to make, and most pages never need it. */
let dateFormat;

export function startTimes() {
  const wordAll = () => document.hidden || wordTimes(document.body);
  wordTimes(document.body);
  setInterval(wordAll, minute);
  document.addEventListener("visibilitychange", wordAll);
  // An observer runs before the browser paints, so the old words of a stored pane are never seen.
  new MutationObserver((changes) => {
    for (const added of changes.flatMap((change) => [...change.addedNodes])) {
      if (added instanceof HTMLElement) wordTimes(added);
    }
  }).observe(document.body, { childList: true, subtree: true });
  // A thread has thousands of times, so a tooltip is written only when it is about to be needed.
  document.addEventListener("pointerover", ({ target }) => {
    const time = around(target, "time[title]");
    if (time) time.title = exactly(dateOf(time));
  });
  // A finger cannot hover.
  document.addEventListener("click", ({ target }) => {
    const time = around(target, "time.ago:not(a *)");
    time?.classList.toggle("date");
    if (time) word(time);
  });
}

/** @param {HTMLElement} within */
function wordTimes(within) {
  all("time[datetime]", within).forEach(word);
}

/** @param {HTMLElement} time */
function word(time) {
  const date = dateOf(time);
  const words = time.classList.contains("date") ? exactly(date) : age(date, time.classList.contains("ago"));
  if (time.textContent !== words) time.textContent = words;
}

/** @param {HTMLElement} time */
function dateOf(time) {
  return Date.parse(time.getAttribute("datetime") ?? "");
}

/** @param {number} date */
function exactly(date) {
  dateFormat ??= new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  return Number.isNaN(date) ? "" : dateFormat.format(date);
}

/**
 * @param {number} date
 * @param {boolean} isInWords
 */
function age(date, isInWords) {
  const minutes = (Date.now() - date) / minute;
  const unit = units.find((each) => minutes >= each.minutes * each.least);
  if (!unit) return isInWords ? "just now" : "now";
  const count = Math.floor(minutes / unit.minutes);
  return isInWords ? `${count} ${unit.noun}${count === 1 ? "" : "s"} ago` : `${count}${unit.suffix}`;
}
