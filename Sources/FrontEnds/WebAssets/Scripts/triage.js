// Marking rows by thumb: swiping one, and marking many at once.

import { all, around, one } from "./dom.js";
import { markRead, rows } from "./list.js";
import { reporting, say } from "./notices.js";
import { onSwipe } from "./swipe.js";

export function startTriage() {
  onSwipe(followRow);
  document.addEventListener("submit", (event) => {
    const form = around(event.target, "#list form");
    if (!form) return;
    // These rows may have been stored since the list was loaded, and marking it read would then spare them.
    one("input[name=also]", form)?.setAttribute(
      "value",
      rows()
        .flatMap((row) => row.dataset.ref ?? [])
        .join(),
    );
    if (one(".choices", form)) showChoice(form, event.submitter);
    const row = around(form, ".row");
    if (!row || !form.matches("[action='/read']")) return;
    event.preventDefault();
    reporting(markAbove(row));
  });
}

/**
 * A swipe presses one of the row's own buttons: to the right its dot, and to the left its star.
 * @param {Element} target
 * @returns {import("./swipe.js").SwipeFollower | null}
 */
function followRow(target) {
  const row = around(target, "#list .row");
  if (!row || around(target, ".menu[open]")) return null;
  /** @param {number} direction */
  const button = (direction) => one(`[data-key~=${direction > 0 ? "read" : "save"}]`, row);
  return {
    move(distance, isFarEnough) {
      const labels = distance > 0 ? ["Read", "Unread"] : ["Save", "Unsave"];
      const isOn = button(distance)?.getAttribute("aria-pressed") === "true";
      row.dataset.swipe = distance > 0 ? "right" : "left";
      row.dataset.label = labels[Number(isOn)];
      row.classList.add("swiping");
      row.classList.toggle("ready", isFarEnough);
      row.style.translate = `${distance}px`;
    },
    end(direction) {
      row.classList.remove("swiping");
      row.style.translate = "";
      if (direction !== 0) button(direction)?.click();
    },
  };
}

/** @param {HTMLElement} row */
async function markAbove(row) {
  const above = rows().slice(0, rows().indexOf(row));
  if (above.every((each) => each.matches(".read"))) return say("Nothing above is unread.");
  await markRead(above, { isUndoable: true });
}

/**
 * Shows a choice as made while the list that it asks for is on its way, and as it was if none comes.
 * @param {HTMLElement} form
 * @param {HTMLElement | null} chosen
 */
function showChoice(form, chosen) {
  for (const button of all("button", form)) button.classList.toggle("chosen", button === chosen);
}
