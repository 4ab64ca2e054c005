// The sidebar, made from its kept copy and counted by what this device has.

import { read } from "./copy-store.js";
import { fieldsSentTo } from "./deliveries.js";
import { all, one, parse } from "./dom.js";
import { keptIndex } from "./kept-parts.js";
import { knownMarks } from "./local-marks.js";
import { setToggle } from "./toggles.js";

/** @typedef {import("./copy-store.js").Index} Index */

const folderOrFeed = "[href^='/tag?'], [href^='/feed?']";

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
  for (const empty of all(".outline :is(div, ul):not(:has(li))", element)) empty.remove();
  one(".close", element)?.setAttribute("href", current);
  return element;
}

/** The sidebar with every folder and feed in it, whether it would be shown or not. */
export async function countedSidebar() {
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
 * The folder or feed to read after another, chosen as the server's `nextUnread(after:)` chooses it.
 * The server cannot say, since the choice depends on what this device has and has read.
 * @param {HTMLElement} link In the sidebar.
 * @param {HTMLElement[]} links All that the sidebar has.
 */
export function nextUnread(link, links) {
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
  for (let line = lineAbove(link.parentElement); line && depth > 0; line = lineAbove(line)) {
    const above = one("a", line);
    if (!above || depthOf(above) >= depth) continue;
    folders.push(above);
    depth = depthOf(above);
  }
  return folders;
}

/**
 * The sidebar's lines come in batches, so the line above may be the last of the batch before.
 * @param {Element | null} line
 * @returns {Element | null}
 */
function lineAbove(line) {
  return line?.previousElementSibling ?? line?.parentElement?.previousElementSibling?.lastElementChild ?? null;
}

/** @param {HTMLElement} link In the sidebar. */
function depthOf(link) {
  return Number(link.parentElement?.className.match(/depth-(\d)/)?.[1] ?? 0);
}
