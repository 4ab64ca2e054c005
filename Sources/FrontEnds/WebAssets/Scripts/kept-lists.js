// Lists, made from the kept copies.

import { read } from "./copy-store.js";
import { fieldsSentTo } from "./deliveries.js";
import { all, one, parse } from "./dom.js";
import { keptIndex, putBeside, template } from "./kept-parts.js";
import { countedSidebar, nextUnread } from "./kept-sidebar.js";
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
  const [index, element, sidebar] = await Promise.all([keptIndex(), template("list"), countedSidebar()]);
  if (!index || !element) return null;
  const place = placeOf(url);
  const isOfNews = index.lists[place]?.isOfNews ?? !/^\/(saved|inbox|history|watched)$/.test(place);
  const markAt = knownMarks(index);
  /** @type {(address: string, field: string) => string | null | undefined} */
  const chosen = (address, field) => fieldsSentTo(address, index.askedAt).at(-1)?.get(field);
  const refs = refsIn(place, index);
  const isOldestFirst = isOfNews && (chosen("/order", "order") ?? element.dataset.order) === "old";
  if (isOldestFirst) refs.reverse();
  const unread = new Set(isOfNews ? refs.filter((ref) => !markAt(`/item/${ref}/read`)) : []);

  // Rows are counted before the read ones are left out, so that reading does not shift the next page.
  const start = Number(url.searchParams.get(startParameter));
  const hidesRead = isOfNews && (chosen("/unread-only", "on") ?? element.dataset.unreadOnly) === "true";
  const ahead = refs.slice(start).filter((ref) => !hidesRead || unread.has(ref));
  one(".rows", element)?.append(...(await rowsOf(ahead.slice(0, rowsInPage))));

  const links = all(".outline li > a", sidebar);
  const link = links.find((each) => each.getAttribute("href") === place);
  const next = link && nextUnread(link, links);
  if (next) offerNext(element, next);
  if (ahead.length > rowsInPage) linkNextPage(element, place, refs.indexOf(ahead[rowsInPage]));
  else if (isOfNews && unread.size > 0) keepEndings(element, "last", "mark");
  else keepEndings(element, refs.length === 0 ? "none" : "last", next && "next");

  const title = index.lists[place]?.title ?? one("bdi", link ?? null)?.textContent ?? "Offline";
  one("h1", element)?.append(title);
  Object.assign(element.dataset, { title, place, kept: refs.join() });
  for (const field of all("[action='/refresh'] input[name=in]", element)) field.setAttribute("value", place);
  for (const form of all("[data-filter]", element)) showChoice(form, String(hidesRead));
  for (const form of all("[action='/order']", element)) showChoice(form, isOldestFirst ? "old" : "new");
  for (const count of all("[data-filter] .count", element)) count.append(String(unread.size));
  if (!isOfNews) removeWhatIsForNews(element);
  one(".bar .menu hr:last-child", element)?.remove();
  showMarks(element, markAt);
  putBeside(place, element);
  return element;
}

/**
 * @param {HTMLElement} form Of two buttons. Its key presses the one that is not chosen.
 * @param {string} value
 */
function showChoice(form, value) {
  const key = one("[data-key]", form)?.dataset.key ?? "";
  for (const button of all("button", form)) {
    const isChosen = button.getAttribute("value") === value;
    button.setAttribute("aria-pressed", String(isChosen));
    button.dataset.key = isChosen ? "" : key;
  }
}

/**
 * @param {HTMLElement} list
 * @param {HTMLElement} link The sidebar's, to the list that comes next.
 */
function offerNext(list, link) {
  const address = link.getAttribute("href") ?? "";
  const title = one("bdi", link)?.textContent;
  const name = `${title} (${one(".count", link)?.textContent})`;
  list.dataset.next = address;
  for (const field of all("input[name=onward]", list)) field.setAttribute("value", address);
  for (const attribute of ["aria-label", "title"]) {
    one(".tools > [action='/read-all'] button", list)?.setAttribute(attribute, `Mark all read and go to ${title}`);
  }
  one("[data-ending=mark] button", list)?.replaceChildren(`Mark read and go to ${name}`);
  one("[data-ending=next] a", list)?.replaceChildren(`Next: ${name}`);
  one("[data-ending=next] a", list)?.setAttribute("href", address);
}

/** @param {string[]} refs */
export async function rowsOf(refs) {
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
  keepEndings(list, "more");
}

/**
 * @param {HTMLElement} list
 * @param {("more" | "last" | "none" | "mark" | "next" | undefined)[]} names
 */
function keepEndings(list, ...names) {
  for (const ending of all(".end > *", list)) {
    if (!names.some((name) => name === ending.dataset.ending)) ending.remove();
  }
}

/** @param {HTMLElement} list One such as Saved, which is not in order of date and is not marked read as a whole. */
function removeWhatIsForNews(list) {
  list.removeAttribute("data-rules");
  one(".rows", list)?.removeAttribute("data-by-day");
  const parts = ".strip, [data-filter], [action='/read-all'], [action='/refresh'], .bar .menu :is([role=group], hr)";
  for (const part of all(parts, list)) part.remove();
}
