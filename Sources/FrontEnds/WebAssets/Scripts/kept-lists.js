// Lists and the sidebar, made from the kept copies.

import { read } from "./copy-store.js";
import { all, one, parse } from "./dom.js";
import { keptIndex, putBeside, template } from "./kept-parts.js";
import { knownMarks, showMarks } from "./local-marks.js";

/**
 * @typedef {import("./copy-store.js").Entry} Entry
 * @typedef {import("./copy-store.js").Index} Index
 */

const rowsInPage = 30;
/** Says in the address of a kept list how many rows come before. */
const startParameter = "kept";

/** @param {URL} url */
export function isList(url) {
  return /^\/(saved|inbox|history|watched|view|tag|feed)?$/.test(url.pathname);
}

/** @param {URL} url */
export function isOfKeptList(url) {
  return url.searchParams.has(startParameter);
}

/**
 * The address of a list as the server writes it, without any paging.
 * @param {URL} url
 */
function placeOf(url) {
  const naming = url.search.match(/[?&]((?:name|id)=[^&]*)/);
  return url.pathname + (naming ? `?${naming[1]}` : "");
}

/**
 * The refs of a list. What has been saved or unsaved since the index was fetched counts.
 * @param {string} place
 * @param {Index} kept
 */
function refsIn(place, kept) {
  const listed = kept.lists[place]?.refs ?? [];
  if (place !== "/saved") return [...listed];
  const markAt = knownMarks(kept);
  const known = new Set(listed);
  const others = kept.items.map((item) => item.ref).filter((ref) => !known.has(ref));
  return [...others, ...listed].filter((ref) => markAt(`/item/${ref}/save`));
}

/** @param {URL} url */
export async function keptList(url) {
  const [index, element] = await Promise.all([keptIndex(), template("list")]);
  if (!index || !element) return null;
  const place = placeOf(url);
  const isOfNews = index.lists[place]?.isOfNews ?? false;
  const markAt = knownMarks(index);
  const refs = refsIn(place, index);
  if (isOfNews && element.dataset.order === "old") refs.reverse();

  // Rows are counted before the read ones are left out, so that reading does not shift the next page.
  const start = Number(url.searchParams.get(startParameter));
  const hidesRead = isOfNews && element.dataset.unreadOnly === "true";
  const ahead = refs.slice(start).filter((ref) => !hidesRead || !markAt(`/item/${ref}/read`));
  one(".rows", element)?.append(...(await rowsOf(ahead.slice(0, rowsInPage))));
  if (ahead.length > rowsInPage) linkNextPage(element, place, refs.indexOf(ahead[rowsInPage]));
  else keepEnding(element, refs.length === 0 ? "none" : "last");

  const title = index.lists[place]?.title ?? (await titleInSidebar(place));
  one("h1", element)?.append(title);
  element.dataset.title = title;
  element.dataset.place = place;
  if (!isOfNews) removeWhatIsForNews(element);
  showMarks(element, markAt);
  putBeside(place, element);
  return element;
}

/** @param {string[]} refs */
async function rowsOf(refs) {
  /** @type {(Entry | undefined)[]} */
  const entries = await Promise.all(refs.map((ref) => read("entries", ref)));
  return entries.flatMap((entry) => parse(entry?.row ?? "") ?? []);
}

/**
 * @param {HTMLElement} list
 * @param {string} place
 * @param {number} start
 */
function linkNextPage(list, place, start) {
  const next = new URL(place, location.href);
  next.searchParams.set(startParameter, String(start));
  one(".end a[rel=next]", list)?.setAttribute("href", next.pathname + next.search);
  keepEnding(list, "more");
}

/**
 * @param {HTMLElement} list
 * @param {"more" | "last" | "none"} ending
 */
function keepEnding(list, ending) {
  for (const other of all(`.end > :not([data-ending=${ending}])`, list)) other.remove();
}

/** @param {HTMLElement} list One such as Saved, which is not in order of date and is not marked read as a whole. */
function removeWhatIsForNews(list) {
  list.removeAttribute("data-rules");
  one(".rows", list)?.removeAttribute("data-by-day");
  one("form[action='/read-all']", list)?.remove();
}

/** @param {string} place */
async function titleInSidebar(place) {
  const links = all(".outline a", parse((await read("state", "sidebar")) ?? ""));
  const link = links.find((each) => each.getAttribute("href") === place);
  return one("bdi", link)?.textContent ?? "Offline";
}

/**
 * The sidebar as it last was, with counts of the unread items that can be read without the server.
 * @param {URL} url
 */
export async function keptSidebar(url) {
  const [kept, markup] = await Promise.all([keptIndex(), read("state", "sidebar")]);
  const element = parse(markup ?? "");
  if (!kept || !element) return null;
  const markAt = knownMarks(kept);
  const sought = url.searchParams.get("name")?.trim().toLowerCase() ?? "";
  for (const link of all(".outline a:not(.button)", element)) {
    const place = link.getAttribute("href") ?? "";
    const unread = kept.lists[place]?.refs.filter((ref) => !markAt(`/item/${ref}/read`)).length ?? 0;
    if (unread > 0) one(".count:not(.news)", link)?.replaceChildren(String(unread));
    else one(".count:not(.news)", link)?.remove();
    if (place === (url.searchParams.get("in") ?? "/")) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
    if (!one("bdi", link)?.textContent?.toLowerCase().includes(sought)) link.parentElement?.remove();
  }
  return element;
}
