// Telling the server which new comments have been on the screen. They keep their marks until the page is loaded again.

import { all, around, one, pane, postponer } from "./dom.js";
import { make } from "./elements.js";
import { onLeaving } from "./navigation.js";
import { reporting } from "./notices.js";
import { post } from "./server.js";

/** In milliseconds. A comment that is flung past more quickly has not been seen. */
const shortestLook = 250;

/** @type {Map<Element, number>} The timers of the new comments that are on the screen, by their text. */
const timers = new Map();
/** @type {Map<string, URLSearchParams>} What is still to be sent, by the thread's address. */
const unsent = new Map();
const sending = postponer(500);
const observer = new IntersectionObserver((entries) => entries.forEach(noteCrossing));

export function startNews() {
  onLeaving(sending.flush);
}

/** @param {HTMLElement[]} arrivals Comments that have come into the page. */
export function watchNews(arrivals) {
  for (const comment of arrivals) {
    const own = comment.matches(".new:not(.seen)") && one(".own", comment);
    if (own) observer.observe(own);
  }
}

export function stopWatchingNews() {
  observer.disconnect();
  for (const timer of timers.values()) clearTimeout(timer);
  timers.clear();
}

/** @param {IntersectionObserverEntry} entry */
function noteCrossing({ target, isIntersecting }) {
  clearTimeout(timers.get(target));
  timers.delete(target);
  if (isIntersecting) look(target);
}

/** @param {Element} own Counts as seen if it is clear of the bars now, and still on the screen after a moment. */
function look(own) {
  timers.set(own, setTimeout(isUnderBars(own) ? look : noteSeen, shortestLook, own));
}

/** @param {Element} own The thread's bar floats above the item's bar and the player, whichever of them there are. */
function isUnderBars(own) {
  return own.getBoundingClientRect().top >= (one(".thread-bar")?.getBoundingClientRect().top ?? innerHeight);
}

/** @param {Element} own */
function noteSeen(own) {
  timers.delete(own);
  const comment = around(own, ".comment");
  const address = around(own, ".thread")?.dataset.seen;
  if (!comment || !address) return;
  observer.unobserve(own);
  comment.classList.add("seen");
  const fields = unsent.get(address) ?? new URLSearchParams();
  fields.append("comment", comment.dataset.comment ?? "");
  unsent.set(address, fields);
  showNewsLeft();
  sending.postpone(send);
}

function send() {
  for (const [address, fields] of unsent) reporting(post(address, fields));
  unsent.clear();
}

/**
 * @param {HTMLElement[]} holders New comments, and the links to parts that have some.
 * @returns {number} How many new comments they stand for.
 */
export function countNews(holders) {
  return holders.reduce((sum, holder) => sum + Number(holder.dataset.new ?? 1), 0);
}

/** Makes the open item's row count the comments that are still new, in the chip that leads to this thread. */
export function showNewsLeft() {
  const thread = one("[data-opened] [name=thread]")?.getAttribute("value");
  const chips = all(`.row[data-ref="${pane("detail").dataset.ref}"] a.chip`);
  const chip = chips.find((each) => threadOf(each) === thread);
  if (!chip || !one(".thread")) return;
  const left = countNews(all(".comment.new:not(.seen), .more-comments[data-new]"));
  if (left > 0 && !one(".news", chip)) chip.append(make("span", { className: "news" }));
  const news = one(".news", chip);
  news?.classList.toggle("seen", left === 0);
  if (left > 0) news?.replaceChildren(`+${left} new`);
}

/** @param {HTMLElement} chip */
function threadOf(chip) {
  return new URL(chip.getAttribute("href") ?? "", location.href).searchParams.get("thread");
}
