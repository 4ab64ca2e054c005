// Showing the row that the keys have selected in the third pane. A preview marks nothing and asks no site.

import { around, isShown, pane, postponer } from "./dom.js";
import { settlePictures } from "./media.js";
import { shownPane } from "./navigation.js";
import { fetchPane } from "./server.js";

/** A key that is held down passes rows without fetching each. */
const previewing = postponer(80);

export function startPreviews() {
  document.addEventListener("focusin", ({ target }) => {
    const link = around(target, ".row .title:focus-visible");
    if (link instanceof HTMLAnchorElement) previewing.postpone(() => preview(link));
  });
}

/** @param {HTMLAnchorElement} link */
async function preview(link) {
  const isWanted = () => document.activeElement === link && shownPane() === "list" && isShown(pane("detail"));
  if (!isWanted()) return;
  const url = new URL(link.href);
  url.search = new URLSearchParams({ side: "preview", in: pane("list").dataset.place ?? "/" }).toString();
  // Nobody asked for it, so a failure is not reported.
  const answer = await fetchPane(url.href).catch(() => null);
  if (!answer?.element.dataset.ref || !isWanted()) return;
  answer.element.classList.add("preview");
  // It is not announced, since what listens for an item takes it to be opened.
  pane("detail").replaceWith(answer.element);
  settlePictures(answer.element);
}
