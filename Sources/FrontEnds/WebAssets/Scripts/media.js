// Pictures that are late or missing.

import { all } from "./dom.js";
import { onPane } from "./navigation.js";

/** The widths of the stand-ins that the server sends for a row's picture. */
const lateWidth = 1;
const missingWidth = 2;
const mostTries = 5;

export function startMedia() {
  document.addEventListener("load", ({ target }) => inspect(target), { capture: true });
  document.addEventListener("error", ({ target }) => inspect(target), { capture: true });
  // Some will have loaded before this script did.
  onPane("list", () => all("img").forEach(inspect));
}

/** @param {EventTarget | null} picture */
function inspect(picture) {
  if (!(picture instanceof HTMLImageElement) || !picture.complete || !picture.currentSrc) return;
  const isOfRow = picture.matches(".thumbnail, .favicon");
  const isMissing = picture.naturalWidth === 0 || (isOfRow && picture.naturalWidth === missingWidth);
  picture.classList.toggle("missing", isMissing);
  if (isMissing && !isOfRow) picture.alt ||= "A picture that could not be fetched";
  if (isOfRow && picture.naturalWidth === lateWidth) askAgain(picture);
}

/** @param {HTMLImageElement} picture */
function askAgain(picture) {
  const url = new URL(picture.src);
  const tries = Number(url.searchParams.get("try")) + 1;
  if (tries > mostTries) return;
  url.searchParams.set("try", String(tries));
  setTimeout(() => {
    picture.src = url.href;
  }, 1000 * tries);
}
