// Loading the parts of a long thread as they are needed, without moving what is on the screen.

import { applyFolds } from "./comment-folds.js";
import { watchNews } from "./comment-news.js";
import * as comments from "./comments.js";
import { all, around, one } from "./dom.js";
import { reporting } from "./notices.js";
import { fetchPane } from "./server.js";

/** A part is loaded once it is within this many screens. */
const screensAhead = 2;
/** In milliseconds. */
const pauseBetweenLooks = 100;

/** The browser keeps this collection up to date, which is cheaper than a query while scrolling. */
const links = document.getElementsByClassName("more-comments");
/** @type {WeakMap<HTMLElement, Promise<void>>} By link. */
const underWay = new WeakMap();
let isLooking = false;

export function startParts() {
  for (const name of ["scroll", "toggle"])
    document.addEventListener(name, loadNearby, { capture: true, passive: true });
  document.addEventListener("click", (event) => {
    const link = around(event.target, comments.unloaded);
    if (!link) return;
    event.preventDefault();
    reporting(loadPart(link));
  });
}

/** Loads the parts that are near the screen, one at a time. */
export function loadNearby() {
  if (isLooking || links.length === 0) return;
  isLooking = true;
  setTimeout(async () => {
    const link = nearestLink();
    // Nobody asked for this, so a failure only leaves the link to be pressed.
    if (link) await loadPart(link).catch(() => link.classList.add("failed"));
    isLooking = false;
    if (link) loadNearby();
  }, pauseBetweenLooks);
}

/**
 * Puts a part in the place of its link. If the thread has changed meanwhile, all of it is loaded again instead.
 * @param {HTMLElement} link
 */
export function loadPart(link) {
  const loading = underWay.get(link) ?? fetchPart(link).finally(() => underWay.delete(link));
  underWay.set(link, loading);
  return loading;
}

/**
 * @param {number} index A comment's place in reading order.
 * @returns {Promise<HTMLElement | null>} The comment, unless the thread has changed or been left meanwhile.
 */
export async function loadComment(index) {
  const tree = one("#comments");
  while (tree?.isConnected) {
    const link = all(comments.unloaded, tree).find((each) => holds(each, index));
    if (!link) return one(`.comment[data-index="${index}"]`, tree);
    await loadPart(link);
  }
  return null;
}

/**
 * Replaces the comments with the server's present copy, since parts of two copies would leave gaps and doubles.
 * @param {string} [id] The comment to load for certain. By default the one being read, which stays where it is.
 */
export async function reloadComments(id = readingComment()?.id ?? "") {
  const old = one("#comments");
  const address = new URL(comments.currentThread()?.dataset.comments ?? "", location.href);
  address.searchParams.set("at", id);
  const tree = await fetchComments(address.href);
  if (!old?.isConnected) return;
  const reading = readingComment();
  const distance = reading ? comments.distanceFromTop(reading) : 0;
  const selectedID = comments.selectedComment()?.id ?? "";
  old.replaceWith(tree);
  takeIn(all(".comment", tree));
  document.getElementById(selectedID)?.classList.add("selected");
  const same = reading && document.getElementById(reading.id);
  if (same) comments.scrollThread(comments.distanceFromTop(same) - distance);
}

/**
 * @param {HTMLElement} link
 * @param {number} index
 */
function holds(link, index) {
  const offset = index - Number(link.dataset.index);
  return offset >= 0 && offset < Number(link.dataset.count);
}

/** @param {HTMLElement} link */
async function fetchPart(link) {
  const part = await fetchComments(link.getAttribute("href") ?? "");
  if (!link.isConnected) return;
  const last = part.lastElementChild;
  if (!last) return reloadComments();
  const arrivals = all(".comment", part);
  const { bottom } = link.getBoundingClientRect();
  const isAboveReading = link.matches(comments.unhidden) && comments.distanceFromTop(link) < 0 && bottom < innerHeight;
  const hadFocus = link === document.activeElement;
  link.replaceWith(...part.children);
  takeIn(arrivals);
  if (isAboveReading) comments.scrollThread(last.getBoundingClientRect().bottom - bottom);
  if (hadFocus) one("summary", arrivals[0])?.focus({ preventScroll: true });
}

/** @param {string} address */
async function fetchComments(address) {
  const { element } = await fetchPane(address);
  if (element.id !== "comments") throw new Error(one(".banner", element)?.textContent ?? "");
  return element;
}

/** @param {HTMLElement[]} arrivals */
function takeIn(arrivals) {
  applyFolds(arrivals);
  watchNews(arrivals);
}

/** The comment that is being read, or the nearest that is loaded. */
function readingComment() {
  const first = comments.firstOnScreen();
  if (!first?.matches(comments.unloaded)) return first;
  const index = Number(first.dataset.index);
  const shown = all(`.comment${comments.unhidden}`);
  return shown.find((comment) => Number(comment.dataset.index) > index) ?? shown.at(-1) ?? null;
}

function nearestLink() {
  let nearest = null;
  let least = screensAhead * innerHeight;
  for (const link of links) {
    if (!(link instanceof HTMLElement) || !link.matches(`:not(.failed)${comments.unhidden}`)) continue;
    const { top, bottom, width } = link.getBoundingClientRect();
    const distance = Math.max(top - innerHeight, -bottom);
    if (width === 0 || distance >= least) continue;
    nearest = link;
    least = distance;
  }
  return nearest;
}
