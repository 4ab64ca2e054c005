// Panes that are made from the kept copies, in place of the server's.

import { paneKey, read } from "./copy-store.js";
import { fieldsSentTo } from "./deliveries.js";
import { all, one, parse } from "./dom.js";
import { isList, keptList } from "./kept-lists.js";
import { keptIndex, putBeside, template } from "./kept-parts.js";
import { keptSidebar } from "./kept-sidebar.js";
import { replayVisits } from "./kept-threads.js";
import { knownMarks, showMarks } from "./local-marks.js";

/** @typedef {import("./copy-store.js").Entry} Entry */

const mostRecentPanes = 30;

/** An editor or a question under an item's address. A copy of one would be out of date. */
const formAddress = /^\/item\/[^/]+\/(reply|edit|delete|flag)$/;

/** @type {Map<string, string>} What the server has lately sent for items, by address. The worker keeps them later. */
const recentPanes = new Map();
/**
 * @param {URL} url
 * @param {string} markup
 */
export function rememberPane(url, markup) {
  if (!url.pathname.startsWith("/item") || formAddress.test(url.pathname)) return;
  recentPanes.delete(nameOf(url));
  recentPanes.set(nameOf(url), markup);
  for (const name of [...recentPanes.keys()].slice(0, -mostRecentPanes)) recentPanes.delete(name);
}

/**
 * Whether there is likely something to show without the server. It costs less than making the pane.
 * @param {URL} url
 */
export async function hasKeptPane(url) {
  if (recentPanes.has(nameOf(url))) return true;
  if (refIn(url)) return (await keptSide(url)) !== undefined;
  if (url.pathname.endsWith("/comments")) return (await keptMarkup(url)) !== undefined;
  return (isList(url) || url.pathname === "/places") && (await keptIndex()) !== undefined;
}

/**
 * An item's pane, if the server would show just the same.
 * @param {URL} url
 */
export async function finalPane(url) {
  const kept = await keptSide(url);
  const isFinal = kept?.isFinal && kept.serverVersion === document.body.dataset.version;
  return isFinal ? itemPane(await read("panes", kept.key), url) : null;
}

/**
 * @param {URL} url
 * @returns {Promise<HTMLElement | null>}
 */
export async function keptPane(url) {
  if (url.pathname === "/places") return keptSidebar(url);
  if (url.pathname === "/settings") return template("settings-page");
  if (isList(url)) return keptList(url);
  if (url.pathname.endsWith("/reply")) return replyPane(url);
  return itemPane(await keptMarkup(url), url);
}

/**
 * @param {URL} url Of an item, or of a further part of a thread.
 * @returns {Promise<string | undefined>}
 */
async function keptMarkup(url) {
  return recentPanes.get(nameOf(url)) ?? read("panes", (await keptSide(url))?.key ?? nameOf(url));
}

/**
 * Notes which item the page's address has led to. Copies are kept by ref, and a link may name an item in other ways.
 * @param {string} ref
 */
export function noteShownItem(ref) {
  sessionStorage.setItem(`ref of ${nameOf(new URL(location.href))}`, ref);
}

/** @param {URL} url */
function refIn(url) {
  return sessionStorage.getItem(`ref of ${nameOf(url)}`) ?? /^\/item\/([^/]+)$/.exec(url.pathname)?.[1];
}

/**
 * The address without the parameters that leave the item's markup the same.
 * @param {URL} url
 */
function nameOf(url) {
  const query = new URLSearchParams(url.search);
  for (const name of ["in", "fresh"]) query.delete(name);
  return `${url.pathname}?${query}`;
}

/** @param {URL} url */
async function keptSide(url) {
  const ref = refIn(url);
  /** @type {Entry | undefined} */
  const entry = ref && (await read("entries", ref));
  if (!ref || !entry) return undefined;
  const thread = url.searchParams.get("thread");
  // A preview shows whatever is stored.
  const side = url.searchParams.get("side")?.replace("preview", "");
  /** @param {string} start */
  const find = (start) => entry.sides.find((kept) => kept.side.startsWith(start));
  // As on the server, a key that names no thread of the item leads to its first.
  const wanted = thread ? (find(`thread=${thread}`) ?? find("thread=")) : find(side ? `side=${side}` : "");
  return wanted && { key: paneKey(ref, wanted.side), isFinal: wanted.isFinal, serverVersion: entry.serverVersion };
}

/**
 * @param {string | undefined} markup
 * @param {URL} url
 */
async function itemPane(markup, url) {
  const element = parse(markup ?? "");
  if (!element) return null;
  await replayVisits(element, url, (part) => keptMarkup(new URL(part, url)));
  replayListening(element);
  showMarks(element, knownMarks(await keptIndex()));
  putBeside(url.searchParams.get("in") ?? "/", element);
  return element;
}

/** @param {HTMLElement} element Its files then start where this device left them, which the copy cannot know. */
function replayListening(element) {
  const places = new Map(fieldsSentTo("/playback").map((sent) => [sent.get("file"), Number(sent.get("seconds"))]));
  for (const media of all("[data-file]", element)) {
    const file = media.dataset.file ?? "";
    const seconds = places.get(file);
    if (seconds === undefined) continue;
    media.setAttribute("src", seconds > 0 ? `${file.split("#")[0]}#t=${seconds}` : file);
    one(":scope > .listen", media.parentElement)?.replaceChildren(seconds > 0 ? "Resume" : "Play");
  }
}

/** @param {URL} url */
async function replyPane(url) {
  const element = await template("reply");
  one(".reply form", element)?.setAttribute("action", url.pathname);
  one(".reply form", element)?.setAttribute("data-kept", "");
  for (const button of all("[formaction]", element)) {
    button.setAttribute("formaction", url.pathname.replace(/reply$/, "draft"));
  }
  return element;
}
