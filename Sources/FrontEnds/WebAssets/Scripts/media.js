// Pictures that are late or missing.

import { all, around, one } from "./dom.js";
import { onPane } from "./navigation.js";

/** The widths of the stand-ins that the server sends for a row's picture. */
const lateWidth = 1;
const missingWidth = 2;
const mostTries = 5;

/** Watches the paragraphs whose picture has come, and is still fitted into the room that was kept for it. */
const rooms = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) if (!isIntersecting) giveOwnSize(target);
});

export function startMedia() {
  document.addEventListener("load", ({ target }) => inspect(target), { capture: true });
  document.addEventListener("error", ({ target }) => inspect(target), { capture: true });
  // Some will have loaded before this script did.
  onPane("list", () => all("img").forEach(inspect));
  onPane("detail", (detail) => {
    rooms.disconnect();
    for (const paragraph of all(".unsized", detail)) {
      const picture = one("img", paragraph);
      if (picture instanceof HTMLImageElement && picture.complete) giveOwnSize(paragraph);
    }
  });
}

/** @param {EventTarget | null} picture */
function inspect(picture) {
  if (!(picture instanceof HTMLImageElement) || !picture.complete || !picture.currentSrc) return;
  const isOfRow = picture.matches(".thumbnail, .favicon");
  const isMissing = picture.naturalWidth === 0 || (isOfRow && picture.naturalWidth === missingWidth);
  picture.classList.toggle("missing", isMissing);
  if (isMissing && !isOfRow) picture.alt ||= "A picture that could not be fetched";
  if (isOfRow && picture.naturalWidth === lateWidth) askAgain(picture);
  const paragraph = around(picture, ".unsized");
  if (!paragraph) return;
  // What follows the picture would move, which does no harm while it is below the screen.
  if (picture.getBoundingClientRect().bottom >= innerHeight) giveOwnSize(paragraph);
  else rooms.observe(paragraph);
}

/** @param {Element} paragraph */
function giveOwnSize(paragraph) {
  rooms.unobserve(paragraph);
  paragraph.classList.remove("unsized");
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
