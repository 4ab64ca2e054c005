// Buttons that are on or off. One mark may have a button in several places.

import { all, around, one } from "./dom.js";
import { setRowRead } from "./unread.js";

/**
 * Sets every button of the forms that post to an item's address.
 * @param {string} address
 * @param {boolean} isOn
 */
export function setToggles(address, isOn) {
  for (const form of all(`form[action="${CSS.escape(address)}"]`)) setToggle(form, isOn);
}

/**
 * @param {HTMLElement} form
 * @param {boolean} isOn
 */
export function setToggle(form, isOn) {
  const button = one("button", form);
  // Setting an attribute restyles its element even if the value stays, and a list has hundreds of toggles.
  if (button?.getAttribute("aria-pressed") === String(isOn)) return;
  button?.setAttribute("aria-pressed", String(isOn));
  one("input[name=on]", form)?.setAttribute("value", String(!isOn));
  const row = form.matches("[action$='/read']") ? around(form, ".row") : null;
  if (row) setRowRead(row, isOn);
}
