// Lists and the sidebar, made from the kept copies.

import { read } from "./copy-store.js";
import { fieldsSentTo } from "./deliveries.js";
import { all, one, parse } from "./dom.js";
import { keptIndex, putBeside, template } from "./kept-parts.js";
import { knownMarks, showMarks } from "./local-marks.js";
import { setToggle } from "./toggles.js";

/**
 * @typedef {import("./copy-store.js").Entry} Entry
 * @typedef {import("./copy-store.js").Index} Index
 */

const rowsInPage = 30;
/** Says in the address of a kept list how many rows come before. */
const startParameter = "kept";
const folderOrFeed = "[href^='/tag?'], [href^='/feed?']";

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
  if (isOfNews && (chosen("/order", "order") ?? element.dataset.order) === "old") refs.reverse();
  const unread = new Set(refs.filter((ref) => !markAt(`/item/${ref}/read`)));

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
  if (isOfNews) showFilter(element, hidesRead, unread.size);
  else removeWhatIsForNews(element);
  showMarks(element, markAt);
  putBeside(place, element);
  return element;
}

/**
 * @param {HTMLElement} list
 * @param {boolean} hidesRead
 * @param {number} unread
 */
function showFilter(list, hidesRead, unread) {
  const key = one("[data-filter] [data-key]", list)?.dataset.key ?? "";
  for (const button of all("[data-filter] button", list)) {
    const isChosen = button.getAttribute("value") === String(hidesRead);
    button.setAttribute("aria-pressed", String(isChosen));
    button.dataset.key = isChosen ? "" : key;
    one(".count", button)?.append(String(unread));
  }
}

/**
 * The folder or feed to read after another, chosen as the server's `nextUnread(after:)` chooses it.
 * @param {HTMLElement} link In the sidebar.
 * @param {HTMLElement[]} links All that the sidebar has.
 */
function nextUnread(link, links) {
  if (!link.matches(folderOrFeed)) return undefined;
  const position = links.indexOf(link);
  const around = foldersAround(link);
  return [...links.slice(position + 1), ...links.slice(0, position)].find((other) => {
    const isSame = other.getAttribute("href") === link.getAttribute("href");
    const isBeside = !isSame && depthOf(other) <= depthOf(link) && !around.includes(other);
    return isBeside && other.matches(folderOrFeed) && other.matches(":not(.quiet) > :has(.count)");
  });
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
  for (const part of all(".strip, [data-filter], [action='/read-all'], [action='/refresh']", list)) part.remove();
}

/**
 * The sidebar as it last was, with counts of the unread items that can be read without the server.
 * @param {URL} url
 */
export async function keptSidebar(url) {
  const [index, element] = await Promise.all([keptIndex(), countedSidebar()]);
  if (!index || !element) return null;
  replayToggles(element, index);
  const current = url.searchParams.get("in") ?? "/";
  const sought = url.searchParams.get("name")?.trim().toLowerCase();
  const hidesRead = one("[action='/hide-read-feeds'] [aria-pressed=true]", element) !== null;
  /** @param {HTMLElement} link */
  const isListed = (link) => {
    if (sought) return one("bdi", link)?.textContent?.toLowerCase().includes(sought);
    const isRead = link.matches(folderOrFeed) && !link.matches("[aria-current], :has(.count)");
    const isFolded = foldersAround(link).some((folder) => one("[aria-pressed=false]", folder.parentElement));
    return !isFolded && !(hidesRead && isRead);
  };
  const links = all(".outline li > a", element);
  for (const link of links) {
    if (link.getAttribute("href") === current) link.setAttribute("aria-current", "page");
  }
  for (const link of links.filter((each) => !isListed(each))) link.parentElement?.remove();
  for (const empty of all(".outline > h2:has(+ ul:empty), .outline > ul:empty", element)) empty.remove();
  one(".close", element)?.setAttribute("href", current);
  return element;
}

/** The sidebar with every folder and feed in it, whether it would be shown or not. */
async function countedSidebar() {
  const [index, markup] = await Promise.all([keptIndex(), read("state", "sidebar")]);
  const element = parse(markup ?? "");
  const markAt = knownMarks(index);
  for (const link of all(".outline li > a:not(:has(.news))", element)) {
    const list = index?.lists[link.getAttribute("href") ?? ""];
    const unread = list?.isOfNews ? list.refs.filter((ref) => !markAt(`/item/${ref}/read`)).length : 0;
    one(".count", link)?.remove();
    if (unread > 0) link.append(parse(`<span class="count">${unread}</span>`) ?? "");
  }
  return element;
}

/**
 * Opens and closes folders, and sets "Hide read", as the user has done since the sidebar was fetched.
 * @param {HTMLElement} sidebar
 * @param {Index} index
 */
function replayToggles(sidebar, index) {
  for (const address of ["/folder", "/hide-read-feeds"]) {
    const states = new Map(fieldsSentTo(address, index.askedAt).map((sent) => [sent.get("name"), sent.get("on")]));
    for (const form of all(`[action='${address}']`, sidebar)) {
      const state = states.get(one("input[name=name]", form)?.getAttribute("value") ?? null);
      if (state) setToggle(form, state === "true");
    }
  }
}

/**
 * @param {HTMLElement} link In the sidebar, whose entries are not nested but each have a depth.
 * @returns {HTMLElement[]} The links of the folders that hold it.
 */
function foldersAround(link) {
  const folders = [];
  let depth = depthOf(link);
  for (let line = link.parentElement?.previousElementSibling; line && depth > 0; line = line.previousElementSibling) {
    const above = one("a", line);
    if (!above || depthOf(above) >= depth) continue;
    folders.push(above);
    depth = depthOf(above);
  }
  return folders;
}

/** @param {HTMLElement} link In the sidebar. */
function depthOf(link) {
  return Number(link.parentElement?.className.match(/depth-(\d)/)?.[1] ?? 0);
}
