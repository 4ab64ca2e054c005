// The sites' icons in the sidebar. Each takes the place of its feed's glyph once it has loaded, so nothing shifts.

import { all } from "./dom.js";

/** A slow site holds one of the browser's six connections, and a tap must never wait for those. */
const mostAtOnce = 2;
const mostTries = 4;
/** The width of the blank picture by which the server says that the icon is still being fetched. */
const lateWidth = 1;

/** @type {Map<string, string | null>} The icon for each feed's link, or `null` if it is loading or there is none. */
const icons = new Map();
/** @type {Set<Element>} */
const inSight = new Set();
let loading = 0;

const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting) inSight.add(target);
    else inSight.delete(target);
  }
  loadMore();
});

/** Shows the icons that are known, and watches for the other links to come into sight. */
export function showSiteIcons() {
  observer.disconnect();
  inSight.clear();
  for (const link of all("#places [data-icon]")) {
    if (!paint(link)) observer.observe(link);
  }
}

function loadMore() {
  for (const link of inSight) {
    const feed = link.getAttribute("href") ?? "";
    if (loading < mostAtOnce && !icons.has(feed)) load(feed, 1);
  }
}

/**
 * @param {string} feed The address of the feed's list.
 * @param {number} attempt
 */
async function load(feed, attempt) {
  icons.set(feed, null);
  loading++;
  const picture = new Image();
  picture.setAttribute("fetchpriority", "low");
  picture.src = feed.replace("/feed?", "/places/icon?") + (attempt > 1 ? `&try=${attempt}` : "");
  // A feed whose icon cannot be had keeps its glyph.
  await picture.decode().catch(() => {});
  loading--;
  if (picture.naturalWidth > lateWidth) {
    icons.set(feed, picture.src);
    for (const link of all(`#places [data-icon][href="${CSS.escape(feed)}"]`)) paint(link);
  } else if (picture.naturalWidth === lateWidth && attempt < mostTries) {
    setTimeout(() => retry(feed, attempt + 1), 2000 * attempt);
  }
  loadMore();
}

/**
 * @param {string} feed
 * @param {number} attempt
 */
function retry(feed, attempt) {
  if (loading < mostAtOnce) load(feed, attempt);
  else setTimeout(() => retry(feed, attempt), 1000);
}

/**
 * @param {HTMLElement} link
 * @returns {boolean} Whether its icon is known.
 */
function paint(link) {
  const icon = icons.get(link.getAttribute("href") ?? "");
  if (!icon) return false;
  link.style.setProperty("--site", `url("${icon}")`);
  link.classList.add("has-icon");
  return true;
}
