// Keeping the same row or comment at the top when the screen is turned, or the text or the rows change size.
//
// The browser cannot do that by itself, since a pane that stands alone and one beside others scroll in different boxes.

import { isShown, onRewrap, pane, postponer, scrollerOf, topEdgeOf } from "./dom.js";
import { rowsFromScreen } from "./list.js";
import { onLeaving, onReturning } from "./navigation.js";

/**
 * @typedef {object} Place
 * @property {HTMLElement} element
 * @property {number} gap How many pixels below the top of its pane it begins, or 0.
 * @property {number} share How much of its height has scrolled off.
 */

/** In milliseconds: how long scrolling must have rested before its place is measured. */
const settling = 100;

export function startTurning() {
  holdWhenTurned("list", () => {
    if (scrollerOf(pane("list")).scrollTop === 0) return null;
    return rowsFromScreen()[0] ?? null;
  });
}

/**
 * @param {"list" | "detail"} name The pane.
 * @param {() => HTMLElement | null} findFirst Gives what is at the top of the pane, if that is to be held.
 */
export function holdWhenTurned(name, findFirst) {
  /** @type {Place | null} */
  let held = null;
  /** Whether the pane must be scrolled back to the held place. A hidden pane waits until it shows. */
  let needsScrolling = false;
  const measuring = postponer(settling);
  const measure = () => {
    if (!isShown(pane(name))) return;
    const element = findFirst();
    held = element && placeOf(element, pane(name));
    needsScrolling = false;
  };
  const scrollBack = () => {
    if (!needsScrolling || !held || !isShown(held.element)) return;
    returnTo(held, pane(name));
    needsScrolling = false;
  };
  document.addEventListener("scroll", () => measuring.postpone(measure), { capture: true, passive: true });
  onLeaving(measuring.flush);
  onRewrap(() => {
    needsScrolling = true;
    scrollBack();
  });
  onReturning(scrollBack);
}

/**
 * @param {HTMLElement} element
 * @param {HTMLElement} within Its pane.
 * @returns {Place}
 */
function placeOf(element, within) {
  const { top, height } = element.getBoundingClientRect();
  const distance = top - topEdgeOf(within);
  return { element, gap: Math.max(distance, 0), share: Math.max(-distance, 0) / height };
}

/**
 * @param {Place} place
 * @param {HTMLElement} within Its pane.
 */
function returnTo({ element, gap, share }, within) {
  const { top, height } = element.getBoundingClientRect();
  scrollerOf(within).scrollTop += top + share * height - gap - topEdgeOf(within);
}
