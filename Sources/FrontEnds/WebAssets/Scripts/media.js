// Pictures that are late or missing, and players that remember their place.

import { all, around, one, pane } from "./dom.js";
import { onPane } from "./navigation.js";
import { reporting } from "./notices.js";
import { post } from "./server.js";

/** The widths of the stand-ins that the server sends for a row's picture. */
const lateWidth = 1;
const missingWidth = 2;
const mostTries = 5;
/** A place is kept each time that so many seconds have been played. */
const keepingInterval = 10;

export function togglePlayer() {
  const player = one("audio, video", pane("detail"));
  if (!(player instanceof HTMLMediaElement)) return undefined;
  return player.paused ? player.play() : player.pause();
}

/** Fills the screen with the first picture that is in sight, or puts it back. */
export function togglePicture() {
  const pictures = all(".text img", pane("detail"));
  const inSight = pictures.find((picture) => picture.getBoundingClientRect().bottom > 0);
  (one("img.enlarged") ?? inSight)?.classList.toggle("enlarged");
}

export function startMedia() {
  document.addEventListener("load", ({ target }) => inspect(target), { capture: true });
  document.addEventListener("error", ({ target }) => inspect(target), { capture: true });
  for (const name of ["pause", "seeked", "timeupdate"]) document.addEventListener(name, keepPlace, { capture: true });
  document.addEventListener("click", (event) => {
    if (!around(event.target, "a")) around(event.target, ".text img")?.classList.toggle("enlarged");
  });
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

/** @param {Event} event */
function keepPlace({ target: player, type }) {
  if (!(player instanceof HTMLMediaElement)) return;
  const seconds = player.ended ? 0 : Math.floor(player.currentTime);
  const kept = Number(player.dataset.kept ?? -keepingInterval);
  if (type === "timeupdate" && Math.abs(seconds - kept) < keepingInterval) return;
  player.dataset.kept = String(seconds);
  reporting(post("/playback", new URLSearchParams({ file: player.dataset.file ?? "", seconds: String(seconds) })));
}
