// Pictures that are late or missing.

import { all, around, pane } from "./dom.js";
import { onPane } from "./navigation.js";

/** The widths of the stand-ins that the server sends for a row's picture. */
const lateWidth = 1;
const missingWidth = 2;
const mostTries = 5;

/** What holds a picture's place in a text: the picture itself if its size is stated, and otherwise a room around it. */
const holder = ".room, .text img[width][height]:not(.settled)";

/**
 * How far from the screen a holder must be. While the edge of its paragraph is in sight, the browser holds that
 * paragraph still, and a change of size would move all that follows. One margin is for the page, and one for a pane.
 */
const clearance = { rootMargin: "100px", scrollMargin: "100px" };

/** Watches the holders whose picture has come, and is still fitted into them. */
const holders = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) if (!isIntersecting) giveOwnSize(target);
}, clearance);

export function startMedia() {
  document.addEventListener("load", ({ target }) => inspect(target), { capture: true });
  document.addEventListener("error", ({ target }) => inspect(target), { capture: true });
  // Some will have loaded before this script did.
  onPane("list", () => all("img").forEach(inspect));
  const painted = pane("detail");
  onPane("detail", (detail, arrival) => {
    if (detail === painted && arrival === "new") return;
    holders.disconnect();
    settlePictures(detail);
  });
}

/**
 * Gives their own size to the pictures that have loaded already.
 * @param {HTMLElement} arrival Has just been put into the page, and is yet to be painted.
 */
export function settlePictures(arrival) {
  for (const picture of all(".text img", arrival)) {
    const held = around(picture, holder);
    if (!held || !(picture instanceof HTMLImageElement) || !picture.complete) continue;
    giveOwnSize(held);
    inspect(picture);
  }
}

/** @param {EventTarget | null} picture */
function inspect(picture) {
  if (!(picture instanceof HTMLImageElement) || !picture.complete || !picture.currentSrc) return;
  const isOfRow = picture.matches(".thumbnail, .favicon");
  const isMissing = picture.naturalWidth === 0 || (isOfRow && picture.naturalWidth === missingWidth);
  picture.classList.toggle("missing", isMissing);
  if (isMissing && !isOfRow) picture.alt ||= "A picture that could not be fetched";
  if (isOfRow && picture.naturalWidth === lateWidth) askAgain(picture);
  const held = around(picture, holder);
  if (!held) return;
  if (held === picture && !isMissing) fitBacking(picture);
  // A comic is never squeezed. The style sheet hides what follows its room until then.
  if (around(held, ".comic")) giveOwnSize(held);
  else holders.observe(held);
}

/**
 * Gives the white behind a picture the share of its place that it fills, so that a wrong size leaves no white bars.
 * @param {HTMLImageElement} picture
 */
function fitBacking(picture) {
  const statedRatio = Number(picture.getAttribute("width")) / Number(picture.getAttribute("height"));
  const stretch = picture.naturalWidth / picture.naturalHeight / statedRatio;
  const shares = [stretch, 1 / stretch].map((share) => `${Math.min(share, 1) * 100}%`);
  picture.style.setProperty("--backing", shares.join(" "));
}

/** @param {Element} held */
function giveOwnSize(held) {
  holders.unobserve(held);
  if (held.matches(".room")) held.replaceWith(...held.children);
  else held.classList.add("settled");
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
