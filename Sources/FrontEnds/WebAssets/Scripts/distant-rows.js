// Lets the browser pass over the rows that are far from the screen, so that a tap costs little in a list of any length.
//
// A row is passed over only once it has been laid out. It then keeps that height, so nothing shifts when it comes back.

import { all, onRewrap, pane } from "./dom.js";

/** It waits for each row to be off the screen, since the browser lays a row out afresh when it gains the class. */
const observer = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting, boundingClientRect } of changes) {
    const isLaidOut = boundingClientRect.height > 0;
    if (isIntersecting || !isLaidOut) continue;
    target.classList.add("measured");
    observer.unobserve(target);
  }
});

/** A hidden list's rows are not laid out, so they are looked at again when it shows. */
const showing = new ResizeObserver(watchRows);

/** Must be the first caller of `onRewrap`, so that later listeners measure rows at their new heights. */
export function startDistantRows() {
  onRewrap(forgetHeights);
}

/** Takes in the rows that have come into the page. */
export function watchRows() {
  observer.disconnect();
  for (const row of all(".row:not(.measured)", pane("list"))) observer.observe(row);
}

/** Has every row laid out again, after a change that may have given it another height. */
export function forgetHeights() {
  for (const row of all(".row.measured", pane("list"))) row.classList.remove("measured");
  showing.disconnect();
  showing.observe(pane("list"));
  watchRows();
}
