// Keeping the same row or comment at the top when the screen is turned, or the window changes its width.
//
// The browser cannot do that by itself, since a pane that stands alone and one beside others scroll in different boxes.

import { isShown, onWidthChange, pane, postponer, scrollerOf, topEdgeOf } from "./dom.js";
import { rowsFromScreen } from "./list.js";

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
  const measuring = postponer(settling);
  const measure = () => {
    if (!isShown(pane(name))) return;
    const element = findFirst();
    held = element && placeOf(element, pane(name));
  };
  document.addEventListener("scroll", () => measuring.postpone(measure), { capture: true, passive: true });
  onWidthChange(() => {
    if (held && isShown(held.element)) returnTo(held, pane(name));
  });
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
