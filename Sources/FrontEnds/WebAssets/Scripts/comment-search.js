// Searching a thread. The server says which comments match, since most of a long thread is not in the page.

import { unhide } from "./comment-folds.js";
import { loadComment, loadPart, reloadComments } from "./comment-parts.js";
import * as comments from "./comments.js";
import { all, around, one } from "./dom.js";
import { reporting } from "./notices.js";
import { fetchPane } from "./server.js";

/**
 * @typedef {object} Search
 * @property {string} words
 * @property {HTMLElement | null} tree The copy of the thread that was searched.
 * @property {number[]} matches The indices of the comments that match.
 */

/** The blocks of Unicode that hold the accented letters of Latin, Greek and Cyrillic. */
const accentedLetters = /[\u00c0-\u024f\u0386-\u04ff\u1e00-\u1fff]/g;

/** @type {Search | null} */
let search = null;

export function startCommentSearch() {
  document.addEventListener("submit", (event) => {
    if (!around(event.target, ".thread-bar")) return;
    event.preventDefault();
    reporting(goToMatch(1));
  });
  document.addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "Escape" || !isSearching()) return;
      event.stopImmediatePropagation();
      endSearch();
    },
    { capture: true },
  );
}

export function isSearching() {
  return one(".thread-bar.searching") !== null;
}

export function beginSearch() {
  one(".thread-bar")?.classList.add("searching");
  field()?.focus({ preventScroll: true });
  field()?.select();
}

export function endSearch() {
  one(".thread-bar")?.classList.remove("searching");
  search = null;
  highlight([]);
  showStatus("");
  one("summary", comments.selectedComment())?.focus({ preventScroll: true });
}

/**
 * Goes to the next match, round the end, opening and loading whatever hides it.
 * @param {1 | -1} direction
 * @returns {Promise<void>}
 */
export async function goToMatch(direction) {
  const words = field()?.value.trim() ?? "";
  if (!words) return;
  const isNew = search?.words !== words || search.tree !== one("#comments");
  if (isNew || !search) search = await find(words);
  const { matches, tree } = search;
  if (!tree?.isConnected) return;
  if (matches.length === 0) return showStatus("None");
  const start = isNew ? comments.firstOnScreen() : (comments.selectedComment() ?? comments.firstOnScreen());
  const from = Number(start?.dataset.index ?? 0) - (isNew ? direction / 2 : 0);
  const inOrder = direction > 0 ? matches : [...matches].reverse();
  const index = inOrder.find((match) => (match - from) * direction > 0) ?? inOrder[0];
  const comment = await loadComment(index);
  if (!comment) return goToMatch(direction);
  // With a keyboard, Enter goes on to the next match. A phone's own keyboard must get out of the way.
  const keepsFocus = document.activeElement === field() && matchMedia("(pointer: fine)").matches;
  unhide(comment);
  comments.goTo(comment, "context");
  if (keepsFocus) field()?.focus({ preventScroll: true });
  showStatus(`${matches.indexOf(index) + 1} of ${matches.length}`);
  showWords(words, comment);
}

/**
 * @param {string} words
 * @returns {Promise<Search>}
 */
async function find(words) {
  const query = new URLSearchParams({ q: words });
  const author = one(".thread-bar [name=by]")?.getAttribute("value");
  if (author) query.set("by", author);
  const address = `${field()?.form?.getAttribute("action")}?${query}`;
  const tree = one("#comments");
  const answer = await fetchPane(address).catch(() => null);
  const found = one("[data-matches]", answer?.element ?? null);
  if (!tree?.isConnected) return { words, tree, matches: [] };
  if (!found) return { words, matches: await findInPage(words), tree: one("#comments") };
  if (found.dataset.version !== tree.dataset.version) await reloadComments();
  return { words, tree: one("#comments"), matches: found.dataset.matches?.match(/\d+/g)?.map(Number) ?? [] };
}

/**
 * Without the server, the browser may still have kept every part.
 * @param {string} words
 */
async function findInPage(words) {
  for (let link = one(comments.unloaded); link; link = one(comments.unloaded)) await loadPart(link);
  const found = all(".comment").filter((comment) => rangesOf(words, comment).length > 0);
  return found.map((comment) => Number(comment.dataset.index));
}

/**
 * Highlights the words, and scrolls on to them if the comment is so long that they are below the screen.
 * @param {string} words
 * @param {HTMLElement} comment
 */
function showWords(words, comment) {
  const ranges = rangesOf(words, comment);
  highlight(ranges);
  const top = ranges[0]?.getBoundingClientRect().top ?? 0;
  if (top > innerHeight * 0.7) comments.scrollThread(top - innerHeight / 2);
}

/**
 * @param {string} words
 * @param {HTMLElement} comment
 * @returns {Range[]} Where the words are in the comment's text or its author's name.
 */
function rangesOf(words, comment) {
  const pattern = new RegExp(
    plain(words)
      .replace(/[^\w\s]/gu, escapeForPattern)
      .replace(/\s+/g, "\\s+"),
    "giu",
  );
  const ranges = [];
  for (const holder of all(":scope > summary > .author, :scope > .own > .text", comment)) {
    const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      for (const { index = 0, 0: text } of plain(node.textContent ?? "").matchAll(pattern)) {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + text.length);
        ranges.push(range);
      }
    }
  }
  return ranges;
}

/**
 * The text without accents, and with straight apostrophes. Every letter keeps its position.
 * @param {string} text
 */
function plain(text) {
  return text.replace(accentedLetters, (letter) => letter.normalize("NFD")[0]).replaceAll("’", "'");
}

/** @param {string} character */
function escapeForPattern(character) {
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

/** @param {Range[]} ranges */
function highlight(ranges) {
  // Older browsers have no highlights, and only select the comment.
  const { Highlight, CSS } = /** @type {any} */ (window);
  if (Highlight) CSS.highlights.set("match", new Highlight(...ranges));
}

/** @param {string} text */
function showStatus(text) {
  one(".thread-bar [role=status]")?.replaceChildren(text);
}

function field() {
  const input = one(".thread-bar input");
  return input instanceof HTMLInputElement ? input : null;
}
