// Pulling a list down from its top to refresh it.

import { around, one, pane, scrollerOf } from "./dom.js";
import { make } from "./elements.js";

/** In pixels. A finger must move so far before its direction is judged. */
const slack = 12;
const farEnough = 110;

export function startPulling() {
  // Touch events, since the browser ends the pointer's as soon as it takes the gesture for scrolling.
  document.addEventListener("touchstart", begin, { passive: true });
}

/** @param {TouchEvent} start */
function begin(start) {
  const list = pane("list");
  const form = one(".bar form[action='/refresh']:not(.menu *)", list);
  const isOnRows = around(start.target, "#list") && !around(start.target, ".bar, .menu[open]");
  const canPull = isOnRows && start.touches.length === 1 && scrollerOf(list).scrollTop <= 0;
  if (!canPull || !(form instanceof HTMLFormElement) || form.matches(".sending")) return;

  const { clientX, clientY } = start.touches[0];
  const tracking = new AbortController();
  const options = { passive: true, signal: tracking.signal };
  /** @type {HTMLElement | null} */
  let sign = null;
  let distance = 0;

  /** @param {boolean} refreshes */
  const finish = (refreshes) => {
    tracking.abort();
    sign?.remove();
    if (refreshes) form.requestSubmit();
  };

  /** @param {TouchEvent} event */
  const move = ({ touches }) => {
    if (touches.length > 1) return finish(false);
    distance = touches[0].clientY - clientY;
    if (!sign) {
      const drift = Math.abs(touches[0].clientX - clientX);
      if (Math.max(Math.abs(distance), drift) < slack) return;
      if (distance <= drift) return finish(false);
      sign = addSign(list);
    }
    sign.style.setProperty("--pulled", String(Math.max(0, Math.min(distance / farEnough, 1))));
    sign.classList.toggle("ready", distance >= farEnough);
  };

  document.addEventListener("touchmove", move, options);
  document.addEventListener("touchend", () => finish(distance >= farEnough), options);
  document.addEventListener("touchcancel", () => finish(false), options);
}

/** @param {HTMLElement} list */
function addSign(list) {
  const sign = make("div", { className: "pull i i-refresh" });
  one(".bar", list)?.append(sign);
  return sign;
}
