// Moving through comments, folding them, and keeping one's place.

import { all, around, one, pane, postponer } from "./dom.js";
import { onLeaving, onPane } from "./navigation.js";
import { reporting, say } from "./notices.js";
import { post } from "./server.js";

const keeping = postponer(1000);

export function hasComments() {
  return one(".comment", pane("detail")) !== null;
}

export function selectedComment() {
  return one(".comment.selected", pane("detail"));
}

/**
 * Moves to the next comment that is on show and matches.
 * @param {1 | -1} direction
 * @param {string} [condition]
 * @returns {boolean} Whether there was one.
 */
export function moveInThread(direction, condition = "*") {
  const shown = shownComments();
  const selected = selectedComment();
  const isInSight = selected && isOnScreen(selected);
  const from = isInSight ? shown.indexOf(selected) : shown.findIndex((comment) => !hasPassed(comment)) - 0.5;
  const ahead = shown.filter((_, position) => (position - from) * direction > 0);
  const target = (direction > 0 ? ahead : ahead.reverse()).find((comment) => comment.matches(condition));
  if (target) select(target, condition === "*" ? "nearest" : "start");
  return target !== undefined;
}

/** Goes round the new comments, opening whatever hides them. */
export function goToNextNew() {
  const comments = all(".comment", pane("detail"));
  const from = comments.findIndex((comment) => comment.matches(".selected")) + 1;
  const target = [...comments.slice(from), ...comments].find((comment) => comment.matches(".new"));
  if (target) reveal(target);
  else say("No comment here is new.");
}

export function goToParent() {
  const parent = around(selectedComment()?.parentElement ?? null, ".comment");
  if (parent) select(parent, "nearest");
}

/** @param {boolean} isOpen */
export function setSelectedOpen(isOpen) {
  const comment = selectedComment();
  if (!isOpen && comment && !comment.matches("[open]")) goToParent();
  else comment?.toggleAttribute("open", isOpen);
}

/** @param {boolean} isOpen */
export function setAllOpen(isOpen) {
  const comments = all(isOpen ? ".comment" : ".thread > .comment", pane("detail"));
  for (const comment of comments) comment.toggleAttribute("open", isOpen);
  const outermost = around(selectedComment(), ".thread > .comment");
  if (outermost && !isOpen) select(outermost, "nearest");
}

export function deselectComment() {
  selectedComment()?.classList.remove("selected");
}

export function startThreads() {
  onPane("detail", (detail, arrival) => arrival === "new" && resume(detail));
  onLeaving(keeping.flush);
  document.addEventListener("scroll", keepPlace, { capture: true, passive: true });
  document.addEventListener("toggle", keepPlace, { capture: true });
  document.addEventListener("click", (event) => {
    const comment = around(event.target, ".comment");
    if (!comment || event.detail === 0) return;
    deselectComment();
    comment.classList.add("selected");
  });
}

/** @param {HTMLElement} detail */
function resume(detail) {
  const thread = one(".thread", detail);
  const comments = all(".comment", thread);
  const linked = comments.find((comment) => comment.matches(".linked") || `#${comment.id}` === location.hash);
  if (linked) return reveal(linked);
  /** @param {string | undefined} key */
  const named = (key) => shownComments().find((comment) => comment.dataset.comment === key);
  named(thread?.dataset.selected)?.classList.add("selected");
  named(thread?.dataset.top)?.scrollIntoView({ block: "start" });
}

/** @param {HTMLElement} comment */
function reveal(comment) {
  /** @type {HTMLElement | null} */
  let enclosing = comment;
  while (enclosing) {
    enclosing.toggleAttribute("open", true);
    enclosing = around(enclosing.parentElement, ".comment");
  }
  select(comment, "center");
}

/**
 * @param {HTMLElement} comment
 * @param {ScrollLogicalPosition} block
 */
function select(comment, block) {
  deselectComment();
  comment.classList.add("selected");
  const heading = one("summary", comment);
  heading?.focus({ preventScroll: true });
  if (block === "nearest" && comment.matches("[open]")) one(".own", comment)?.scrollIntoView({ block });
  heading?.scrollIntoView({ block });
}

function shownComments() {
  return all(".comment:not(.comment:not([open]) *)", pane("detail"));
}

/** @param {HTMLElement} comment */
function ownBounds(comment) {
  const top = comment.getBoundingClientRect().top;
  const own = comment.matches("[open]") ? one(".own", comment) : null;
  return { top, bottom: (own ?? comment).getBoundingClientRect().bottom };
}

/** @param {HTMLElement} comment */
function hasPassed(comment) {
  // The margin is the room that the bar takes, where there is one at the top.
  return ownBounds(comment).bottom <= Number.parseFloat(getComputedStyle(comment).scrollMarginTop) + 1;
}

/** @param {HTMLElement} comment */
function isOnScreen(comment) {
  return !hasPassed(comment) && ownBounds(comment).top < innerHeight;
}

function keepPlace() {
  const thread = one(".thread", pane("detail"));
  if (!thread || !hasComments()) return;
  keeping.postpone(() => thread.isConnected && reporting(post(thread.dataset.position ?? "", placeIn(thread))));
}

/** @param {HTMLElement} thread */
function placeIn(thread) {
  const fields = new URLSearchParams();
  /**
   * @param {string} name
   * @param {HTMLElement | null | undefined} comment
   */
  const add = (name, comment) => comment && fields.append(name, comment.dataset.comment ?? "");
  const shown = shownComments();
  if (hasPassed(shown[0]))
    add(
      "top",
      shown.find((comment) => !hasPassed(comment)),
    );
  add("selected", selectedComment());
  for (const comment of all(".comment:not([open], [data-collapsed])", thread)) add("folded", comment);
  for (const comment of all(".comment[open][data-collapsed]", thread)) add("unfolded", comment);
  return fields;
}
