// Keeps the skip link and the headings in step with the pane that the address stands for.

import { all, one, pane } from "./dom.js";
import { make } from "./elements.js";
import { shownPane } from "./navigation.js";

export function startLandmarks() {
  const observer = new MutationObserver(update);
  observer.observe(document.body, { attributeFilter: ["data-shows"] });
  observer.observe(pane("list").parentElement ?? document.body, { childList: true });
  one(".skip")?.addEventListener("click", skip);
  update();
}

/** A page has one first-level heading, so the titles of the panes beside the shown one count as second-level. */
function update() {
  one(".skip")?.setAttribute("href", `#${shownPane()}`);
  // The server writes the sidebar's title as a paragraph beside another pane, but navigation.js may show it alone.
  const brand = one("p.brand");
  brand?.replaceWith(make("h1", { className: "brand", textContent: brand.textContent }));
  for (const heading of all("main h1")) heading.ariaLevel = heading.closest(`#${shownPane()}`) ? null : "2";
}

/** @param {Event} event */
function skip(event) {
  event.preventDefault();
  const shown = one(`#${shownPane()}`);
  shown?.setAttribute("tabindex", "-1");
  (one(".row .title", shown) ?? shown)?.focus();
}
