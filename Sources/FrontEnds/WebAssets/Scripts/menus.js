// The menus that drop from a button. They open by themselves, as `details` elements; this closes and places them.

import { all, around, one } from "./dom.js";

/** Pixels kept between a menu and the edge of the screen. */
const margin = 8;

export function startMenus() {
  // In the capture phase, so that the press is stopped before any link or button sees it.
  document.addEventListener("click", closeOnPressOutside, { capture: true });
  document.addEventListener("click", (event) => {
    if (around(event.target, ".menu label")) return;
    const toggled = around(event.target, ".menu > summary")?.parentElement;
    closeMenus(toggled);
    if (toggled) requestAnimationFrame(() => fit(toggled));
  });
}

/**
 * @param {Element | null} [except]
 * @returns {boolean} Whether any was open.
 */
export function closeMenus(except) {
  const menus = all(".menu[open]").filter((menu) => menu !== except);
  for (const menu of menus) menu.removeAttribute("open");
  return menus.length > 0;
}

/**
 * A press outside an open menu only closes it. A click that a key made has no count, and is meant for its target.
 * @param {MouseEvent} event
 */
function closeOnPressOutside(event) {
  if (event.detail === 0 || around(event.target, ".menu") || !closeMenus()) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Keeps a menu on the screen: it opens upwards if there is more room there, and scrolls if it still does not fit.
 * @param {HTMLElement} menu
 */
function fit(menu) {
  const panel = one(":scope[open] > div", menu);
  // The style sheet places a menu that does not hang from its own button.
  if (panel?.offsetParent !== menu) return;
  const button = menu.getBoundingClientRect();
  const above = button.top - margin;
  const below = innerHeight - button.bottom - margin;
  const opensUpwards = panel.scrollHeight > below && above > below;
  menu.classList.toggle("upwards", opensUpwards);
  panel.style.maxHeight = `${opensUpwards ? above : below}px`;
}
