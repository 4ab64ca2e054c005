// What each of the reader's actions does. Most only press the button that has the action's name.

import { all, isShown, one, pane, scrollerOf } from "./dom.js";
import { findNextList, findUnread, moveSelection, openRow, rows, selectedRow, selectRow } from "./list.js";
import { go, shownPane } from "./navigation.js";
import { say } from "./notices.js";
import { openLeftItem, openPrevious } from "./paging.js";
import { askForPlace, findPlace } from "./places.js";
import { togglePlayer } from "./player.js";
import { copyLink, copySharedLink, shareItem } from "./share.js";
import { togglePanes } from "./story.js";
import * as thread from "./thread.js";
import { viewPicture } from "./viewer.js";

/** Pixels. */
const line = 80;
const rowsInPage = 6;

/** @type {Record<string, () => unknown>} */
const anywhere = {
  "next-story": () => openLeftItem() ?? openUnread(1),
  "previous-story": openPrevious,
  "next-feed": () => goToPlace(1),
  "previous-feed": () => goToPlace(-1),
  "read-next": () => press("read") && (shownPane() === "list" ? moveSelection(1) : openUnread(1)),
  jump: askForPlace,
  "own-profile": () => go("/person"),
  copy: () => copyLink(currentLink()),
  "copy-shared": copySharedLink,
  share: shareItem,
  "hide-panes": togglePanes,
  browser: () => currentLink() && open(currentLink(), "_blank", "noreferrer"),
};

/** @type {Record<string, () => unknown>} */
const inList = {
  down: () => moveSelection(1),
  up: () => moveSelection(-1),
  top: () => selectRow(rows()[0]),
  bottom: () => selectRow(rows().at(-1)),
  "page-down": () => moveSelection(rowsInPage),
  "page-up": () => moveSelection(-rowsInPage),
  open: () => openRow(selectedRow()),
  unfold: () => openRow(selectedRow()),
  fold: () => one("[aria-current]", pane("places"))?.focus(),
  next: () => openUnread(1),
  previous: () => openUnread(-1),
  text: () => openRow(selectedRow(), { side: "text" }),
  article: () => openRow(selectedRow(), { side: "article" }),
};

/** @type {Record<string, () => unknown>} */
const inDetail = {
  down: () => (thread.hasComments() && thread.moveInThread(1)) || scrollBy(line),
  up: () => (thread.hasComments() && thread.moveInThread(-1)) || scrollAboveComments(-line),
  top: () => scrollAboveComments(-Number.MAX_SAFE_INTEGER),
  bottom: () => scrollBy(scrollerOf(pane("detail")).scrollHeight),
  "page-down": () => scrollBy(innerHeight - 2 * line) || (pane("detail").dataset.ref && openUnread(1)),
  "page-up": () => scrollBy(2 * line - innerHeight),
  next: () => (thread.hasComments() && thread.skipInThread(1)) || openUnread(1),
  previous: () => (thread.hasComments() && thread.skipInThread(-1)) || openUnread(-1),
  fold: () => (thread.selectedComment() ? thread.setSelectedOpen(false) : press("back")),
  unfold: () => thread.setSelectedOpen(true),
  "fold-all": () => thread.setAllOpen(false),
  "unfold-all": () => thread.setAllOpen(true),
  search: () => (thread.hasComments() ? thread.beginSearch() : press("search")),
  "previous-match": () => thread.goToMatch(-1),
  "end-search": thread.endSearch,
  parent: thread.goToParent,
  "next-top-level": thread.goToNextTopLevel,
  "previous-top-level": thread.goToPreviousTopLevel,
  "next-new": thread.goToNextNew,
  link: () => one(".text a", thread.selectedComment() ?? pane("detail"))?.focus(),
  spoilers: () => all(".spoiler", pane("detail")).map((spoiler) => spoiler.toggleAttribute("open")),
  picture: viewPicture,
  play: togglePlayer,
};

/**
 * Where an action's button is, if not on the row. The server adds the actions on items and feeds.
 * - `thread`, `story`: in that side of the row's own pane, which must be opened first.
 * - `list`: in the list's menu, which a stray key elsewhere must not press.
 * @type {Record<string, "thread" | "story" | "list">}
 */
const scopes = {
  thread: "thread",
  discussion: "thread",
  reply: "thread",
  "only-author": "thread",
  profile: "story",
  mute: "story",
  play: "story",
  download: "story",
  picture: "story",
  link: "story",
  ...JSON.parse(document.body.dataset.scopes ?? "{}"),
};

/** Actions that change a list, which a stray key in a sheet must not. */
const notInSheets = ["read-all", "read-above", "read-older", "read-everything", "read-next", "unread-only", "order"];

/** @param {string} action */
export async function perform(action) {
  const isInList = shownPane() !== "detail";
  const isInSheet = !isInList && "follows" in pane("detail").dataset;
  if ((!isInList && scopes[action] === "list") || (isInSheet && notInSheets.includes(action))) return undefined;
  const own = anywhere[action] ?? (isInList ? inList : inDetail)[action];
  if (own) return own();
  const row = isInList ? selectedRow() : null;
  const wantsThread = scopes[action] === "thread";
  if (!row || !(wantsThread || scopes[action] === "story")) return press(action);
  // Any key that is not a thread's makes the server choose the story's first.
  await openRow(row, wantsThread ? { thread: row.dataset.ref ?? "" } : {});
  if (action === "thread" || action === "discussion" || shownPane() !== "detail") return undefined;
  thread.deselectComment();
  return inDetail[action] ? inDetail[action]() : press(action);
}

/**
 * Presses the nearest button for the action: the selected comment's or row's before any other.
 * @param {string} action
 * @returns {boolean} Whether there was one.
 */
function press(action) {
  const button = `[data-key~="${action}"]`;
  const comment = thread.selectedComment();
  const ofStory =
    shownPane() === "detail"
      ? (one(`:scope > :is(summary, .own) ${button}`, comment) ?? one(`${button}:not(.comment *)`, pane("detail")))
      : one(button, selectedRow());
  const found = ofStory ?? one(`${button}:not(.row *, #detail *)`);
  found?.click();
  return found !== null;
}

/**
 * At the end of a folder or a feed it goes on to the next that has unread stories.
 * @param {1 | -1} direction
 */
async function openUnread(direction) {
  const row = await findUnread(direction);
  if (row) return openRow(row);
  if (direction > 0) {
    const next = await findNextList();
    return next ? go(next) : say("All caught up.");
  }
  const isInFeed = pane("list").dataset.place?.startsWith("/feed?");
  const previous = isInFeed && (await findPlace(direction, "[href^='/feed?']:has(.count)"));
  return previous ? go(previous) : say("There is no earlier unread item here.");
}

/** @param {1 | -1} direction */
async function goToPlace(direction) {
  const address = await findPlace(direction);
  if (!address) return;
  await go(address);
  if (isShown(pane("places"))) one("[aria-current]", pane("places"))?.scrollIntoView({ block: "nearest" });
}

/**
 * @param {number} pixels
 * @returns {boolean} Whether it could move.
 */
function scrollBy(pixels) {
  const scroller = scrollerOf(pane("detail"));
  const before = scroller.scrollTop;
  scroller.scrollTop = Math.max(0, before + pixels);
  return scroller.scrollTop !== before;
}

/** @param {number} pixels */
function scrollAboveComments(pixels) {
  thread.deselectComment();
  scrollBy(pixels);
}

function currentLink() {
  if (shownPane() !== "detail") return one(".title", selectedRow())?.dataset.link;
  return thread.selectedComment()?.dataset.link ?? pane("detail").dataset.link;
}
