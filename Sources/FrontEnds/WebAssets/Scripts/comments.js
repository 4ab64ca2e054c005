// Finding comments in the page and on the screen, and selecting one.

import { firstWhere } from "./bisection.js";
import { around, one, pane, scrollerOf } from "./dom.js";

/** Matches the link that stands for a part of the thread that is not loaded. */
export const unloaded = ".more-comments";
export const topLevel = "#comments > *";
/** Matches whatever no folded comment hides. */
export const unhidden = ":not(.comment:not([open]) *)";

export function currentThread() {
  return one(".thread:has(> #comments)", pane("detail"));
}

export function selectedComment() {
  return one(".comment.selected", pane("detail"));
}

export function deselectComment() {
  selectedComment()?.classList.remove("selected");
}

/** @param {HTMLElement} comment */
export function select(comment) {
  deselectComment();
  comment.classList.add("selected");
}

/**
 * Selects a comment, and scrolls to it.
 * @param {HTMLElement} comment
 * @param {"start" | "nearest" | "context"} where With `context`, the end of the comment before it shows too.
 */
export function goTo(comment, where) {
  select(comment);
  const heading = one("summary", comment);
  heading?.focus({ preventScroll: true });
  if (where === "nearest" && comment.matches("[open]")) one(".own", comment)?.scrollIntoView({ block: where });
  heading?.scrollIntoView({ block: where === "nearest" ? where : "start" });
  if (where === "context") scrollThread(distanceFromTop(comment) - innerHeight / 5);
}

/** @param {HTMLElement | null} comment */
export function parentOf(comment) {
  return around(comment?.parentElement ?? null, ".comment");
}

/**
 * How far a comment begins below the place where the reading starts, which is under the bar if there is one.
 * @param {HTMLElement} comment
 */
export function distanceFromTop(comment) {
  return comment.getBoundingClientRect().top - readingLine(comment);
}

/** @param {HTMLElement} comment */
export function isOnScreen(comment) {
  return comment.matches(unhidden) && !hasPassed(comment) && comment.getBoundingClientRect().top < innerHeight;
}

/**
 * The first comment or unloaded part that has not scrolled off the top. It measures only a few, however many there are.
 * @param {HTMLElement | null} [siblings]
 * @returns {HTMLElement | null}
 */
export function firstOnScreen(siblings = one("#comments")) {
  if (!siblings) return null;
  const branches = siblings.children;
  const found = branches[firstWhere(branches.length, (index) => reachesScreen(branches[index]))];
  if (!(found instanceof HTMLElement)) return null;
  if (!hasPassed(found)) return found;
  const next = found.nextElementSibling;
  return firstOnScreen(one(":scope > .replies", found)) ?? (next instanceof HTMLElement ? next : found);
}

/** The first comment or unloaded part on the screen, once the story above the thread has scrolled off. */
export function commentAtTop() {
  const first = one(topLevel);
  return first && distanceFromTop(first) < 0 ? firstOnScreen() : null;
}

/** @param {number} pixels */
export function scrollThread(pixels) {
  // Setting the offset stops a phone's momentum, so that is not done for a fraction of a pixel.
  if (Math.abs(pixels) >= 1) scrollerOf(pane("detail")).scrollTop += pixels;
}

/** @param {Element} comment */
function readingLine(comment) {
  return Number.parseFloat(getComputedStyle(comment).scrollMarginTop);
}

/** @param {Element} branch A comment with its replies. */
function reachesScreen(branch) {
  return branch.getBoundingClientRect().bottom > readingLine(branch) + 1;
}

/** @param {HTMLElement} comment Is judged by its own text, without its replies. */
function hasPassed(comment) {
  const own = comment.matches("[open]") ? one(".own", comment) : null;
  return (own ?? comment).getBoundingClientRect().bottom <= readingLine(comment) + 1;
}
