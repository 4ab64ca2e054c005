// Moving through a thread by its keys, its buttons and taps on its comments.

import { foldInSight, setAllOpen, setOpen, startFolds, unhide } from "./comment-folds.js";
import { countNews, showNewsLeft, startNews, stopWatchingNews, watchNews } from "./comment-news.js";
import { loadNearby, loadPart, reloadComments, startParts } from "./comment-parts.js";
import { beginSearch, endSearch, goToMatch, isSearching, startCommentSearch } from "./comment-search.js";
import * as comments from "./comments.js";
import { all, around, one, scrollerOf } from "./dom.js";
import { go, onPane } from "./navigation.js";
import { reporting, say } from "./notices.js";
import { holdWhenTurned } from "./turning.js";

export { deselectComment, selectedComment } from "./comments.js";
export { beginSearch, endSearch, goToMatch, setAllOpen };

const anyShown = `:is(.comment, ${comments.unloaded})${comments.unhidden}`;
const anyNew = `.comment.new, ${comments.unloaded}[data-new]`;

export function startThreads() {
  startFolds();
  startNews();
  startParts();
  startCommentSearch();
  holdWhenTurned("detail", textAtTop);
  onPane("detail", arrive);
  document.addEventListener("click", pressComment);
  // Tabbing to a comment selects it, so that the next Tab can reach its buttons.
  document.addEventListener("focusin", (event) => {
    const comment = around(around(event.target, ":focus-visible"), ".comment");
    if (comment) comments.select(comment);
  });
}

/**
 * Starts a thread that has come after its post. It goes to where it was left, unless the user has begun to scroll.
 * @param {HTMLElement} detail
 */
export function takeInThread(detail) {
  arrive(detail, scrollerOf(detail).scrollTop > 0 ? "restored" : "new");
}

export function hasComments() {
  return comments.currentThread() !== null;
}

/**
 * Moves by one comment.
 * @param {1 | -1} direction
 * @returns {boolean} Whether there was one.
 */
export function moveInThread(direction) {
  return move(direction, anyShown);
}

/**
 * Moves to the next top-level comment or, during a search, to the next match.
 * @param {1 | -1} direction
 * @returns {boolean} Whether there was one.
 */
export function skipInThread(direction) {
  if (!isSearching()) return move(direction, comments.topLevel);
  reporting(goToMatch(direction));
  return true;
}

export function goToNextTopLevel() {
  if (!move(1, comments.topLevel)) say("That was the last top-level comment.");
}

export function goToPreviousTopLevel() {
  if (!move(-1, comments.topLevel)) goToStory();
}

/** Goes round the new comments, opening and loading whatever hides them. */
export async function goToNextNew() {
  const news = all(anyNew, comments.currentThread());
  const from = Number(comments.selectedComment()?.dataset.index ?? -1);
  const target = news.find((each) => Number(each.dataset.index) > from) ?? news[0];
  if (!target) return say("No comment here is new.");
  if (target.matches(comments.unloaded)) return afterLoading(target, goToNextNew);
  unhide(target);
  comments.goTo(target, "context");
  const number = countNews(news.slice(0, news.indexOf(target) + 1));
  one(".next-new")?.replaceChildren(`${number} of ${countNews(news)}`);
}

export function goToParent() {
  const from = selectionOnScreen() ?? comments.firstOnScreen();
  const parent = comments.parentOf(from);
  if (parent) comments.goTo(parent, "nearest");
  else if (from?.matches(".comment")) comments.goTo(from, "nearest");
}

/** @param {boolean} isOpen */
export function setSelectedOpen(isOpen) {
  const comment = comments.selectedComment();
  if (!comment) return;
  if (isOpen) setOpen(comment, true);
  else if (comment.matches("[open]")) foldInSight(comment);
  else goToParent();
}

/**
 * Moves on from the selected comment or, if that is out of sight, from the top of the screen.
 * @param {1 | -1} direction
 * @param {string} selector What to move to.
 * @returns {boolean} Whether there was anything.
 */
function move(direction, selector) {
  const candidates = all(selector, comments.currentThread());
  const from = startingIndex(direction, selector === anyShown);
  const inOrder = direction > 0 ? candidates : candidates.reverse();
  const target = inOrder.find((each) => (Number(each.dataset.index) - from) * direction > 0);
  if (!target) return false;
  if (target.matches(comments.unloaded)) reporting(afterLoading(target, () => move(direction, selector)));
  else comments.goTo(target, selector === anyShown ? "nearest" : "start");
  return true;
}

/**
 * @param {1 | -1} direction
 * @param {boolean} takesFirst Whether the first move down is to the first comment on the screen, wherever that begins.
 * @returns {number} The index to move from, which is a fraction between two comments.
 */
function startingIndex(direction, takesFirst) {
  const selected = selectionOnScreen();
  if (selected) return Number(selected.dataset.index);
  const first = comments.firstOnScreen();
  if (!first) return Number.MAX_SAFE_INTEGER;
  const distance = Math.round(comments.distanceFromTop(first));
  const mustLoad = first.matches(comments.unloaded);
  const side = mustLoad ? direction : takesFirst ? 1 : Math.sign(distance);
  return Number(first.dataset.index) - side / 2;
}

/**
 * @param {HTMLElement} link
 * @param {() => unknown} work Is done once the part has come, unless the thread has been left.
 */
async function afterLoading(link, work) {
  const thread = comments.currentThread();
  await loadPart(link);
  if (thread?.isConnected) await work();
}

/** The text of the comment that is being read, or its heading if it is folded. */
function textAtTop() {
  const comment = comments.commentAtTop();
  return comment?.matches("[open]") ? one(".own", comment) : comment;
}

function selectionOnScreen() {
  const selected = comments.selectedComment();
  return selected && comments.isOnScreen(selected) ? selected : null;
}

function goToStory() {
  comments.deselectComment();
  comments.scrollThread(-Number.MAX_SAFE_INTEGER);
}

/**
 * A heading folds its comment, except on the name. A rail folds the comment that it hangs from, and a text shows or
 * hides its buttons.
 * @param {MouseEvent} event
 */
function pressComment(event) {
  const comment = around(event.target, ".comment");
  if (!comment || !(event.target instanceof Element) || around(event.target, comments.unloaded)) return;
  if (event.target.matches(".replies[data-rail]")) return foldInSight(comment);
  if (around(event.target, ".comment > summary")) {
    event.preventDefault();
    const profile = around(event.target, ".author")?.dataset.page;
    if (profile) reporting(go(profile));
    else setOpen(comment, !comment.matches("[open]"));
  }
  const isOnText = around(event.target, ".text") && !around(event.target, "a, summary, img");
  const isSecondTap = isOnText && comment.matches(".selected") && getSelection()?.isCollapsed;
  if (isSecondTap) comments.deselectComment();
  else comments.select(comment);
}

/**
 * @param {HTMLElement} detail
 * @param {import("./navigation.js").Arrival} arrival
 */
function arrive(detail, arrival) {
  stopWatchingNews();
  showNewsLeft();
  const thread = comments.currentThread();
  if (!thread) return;
  if (arrival !== "restored") reporting(resume(thread));
  watchNews(all(".comment.new", detail));
  loadNearby();
}

/**
 * Goes to the comment that the address names, or else to where the thread was left.
 * @param {HTMLElement} thread
 */
async function resume(thread) {
  const id = location.hash.match(/^#(c?[\da-f]+)$/)?.[1];
  const isUnloaded = id && !document.getElementById(id) && one(comments.unloaded, thread);
  if (isUnloaded) await reloadComments(id);
  const linked = one(`.comment[id="${id}"]`, thread) ?? one(".linked", thread);
  if (linked) {
    unhide(linked);
    return comments.goTo(linked, "context");
  }
  shownComment(thread.dataset.selected)?.classList.add("selected");
  shownComment(thread.dataset.top)?.scrollIntoView({ block: "start" });
}

/**
 * @param {string} [key]
 * @returns {HTMLElement | null} The comment, or the folded one that hides it.
 */
function shownComment(key = "") {
  return around(one(`.comment[data-comment="${CSS.escape(key)}"]`), `.comment${comments.unhidden}`);
}
