// Going from one item to the next and back, by button or by swipe.

import { around, one, pane } from "./dom.js";
import { make } from "./elements.js";
import { openRow, rows, selectedRow } from "./list.js";
import { go, onPane, shownPane } from "./navigation.js";
import { say } from "./notices.js";
import { onSwipe } from "./swipe.js";

/** @type {{ref: string, address: string}[]} The items that were opened since the list was left, in order. */
let trail = [];
let position = -1;

export function startPaging() {
  onPane("detail", noteArrival);
  onSwipe(followSwipe);
  visualViewport?.addEventListener("resize", () => document.body.classList.toggle("zoomed", isZoomed()));
}

/** Opens the item that was read before this one, although it is read now, or else the row above. */
export function openPrevious() {
  if (position > 0) return go(trail[position - 1].address, { replaces: true });
  const selected = selectedRow();
  const above = selected && rows()[rows().indexOf(selected) - 1];
  if (!above) return say("This is the first item here.");
  // The row joins the trail before this item, so that Next leads back here.
  trail.unshift({ ref: above.dataset.ref ?? "", address: one(".title", above)?.getAttribute("href") ?? "" });
  position += 1;
  return openRow(above);
}

/** @returns {Promise<void> | undefined} The return to the item that Previous has left, if there is one. */
export function openLeftItem() {
  const left = trail[position + 1];
  return left && go(left.address, { replaces: true });
}

/** @param {HTMLElement} detail */
function noteArrival(detail) {
  if (shownPane() !== "detail") {
    trail = [];
    position = -1;
  }
  const ref = detail.dataset.ref;
  if (!ref || shownPane() !== "detail") return;
  const visit = { ref, address: location.href };
  const known = [position, position - 1, position + 1].find((index) => trail[index]?.ref === ref);
  if (known !== undefined) {
    position = known;
    trail[position] = visit;
  } else {
    position += 1;
    trail.splice(position, trail.length, visit);
  }
}

/**
 * @param {Element} target
 * @returns {import("./swipe.js").SwipeFollower | null}
 */
function followSwipe(target) {
  const detail = around(target, "#detail:has(> .item-bar):not(.preview)");
  const isOnControl = around(target, ".bar, input, textarea, audio, video");
  const isSelecting = getSelection()?.isCollapsed === false;
  if (!detail || isOnControl || isSelecting || isZoomed() || scrollsSideways(target)) return null;
  const hint = detail.appendChild(make("div"));
  return {
    move(distance, isFarEnough) {
      hint.className = `paging-hint i ${distance < 0 ? "i-forward" : "i-back"}`;
      hint.classList.toggle("armed", isFarEnough);
      hint.style.setProperty("--pull", `${Math.min(Math.abs(distance), 96)}px`);
    },
    end(direction) {
      hint.remove();
      const action = direction < 0 ? "next-story" : "previous-story";
      if (direction !== 0) one(`[data-action=${action}]`, pane("detail"))?.click();
    },
  };
}

/**
 * Whether the element is in something, such as wide code or a table, that needs sideways swipes for itself.
 * @param {Element | null} element
 * @returns {boolean}
 */
function scrollsSideways(element) {
  if (!element || element.id === "detail") return false;
  const scrolls = getComputedStyle(element).overflowX === "auto" && element.scrollWidth > element.clientWidth;
  return scrolls || scrollsSideways(element.parentElement);
}

function isZoomed() {
  return (visualViewport?.scale ?? 1) > 1.01;
}
