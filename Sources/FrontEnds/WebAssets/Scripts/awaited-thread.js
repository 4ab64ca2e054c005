// Fetching the thread of a post that was shown without it, and putting it under the post.

import { all, one } from "./dom.js";
import { settlePictures } from "./media.js";
import { onPane } from "./navigation.js";
import { reporting } from "./notices.js";
import { fetchPane } from "./server.js";
import { dressBar, noteOpened } from "./story.js";
import { takeInThread } from "./thread.js";

export function startAwaitedThreads() {
  onPane("detail", (detail) => {
    const link = one("a.awaited-thread", detail);
    if (link) reporting(loadThread(link, detail));
  });
}

/**
 * @param {HTMLElement} link
 * @param {HTMLElement} detail
 */
async function loadThread(link, detail) {
  const answer = await fetchPane(link.getAttribute("href") ?? "").catch((error) => {
    link.textContent = "Load the comments";
    if (link.isConnected) throw error;
  });
  if (!answer || !link.isConnected) return;
  // A reply is one of its thread's comments, and gives way to the post that began the thread.
  if (one(".comment.linked", answer.element)) {
    one(".heading", detail)?.replaceWith(...all(".heading", answer.element));
    one("article > .text", detail)?.remove();
    dressBar(detail);
  }
  // What is on the screen stays, so that nothing moves or stops playing. A link's text may come only with its thread.
  const hasText = one("article > .text", detail) !== null;
  const text = hasText ? [] : all("article > .text", answer.element);
  const rest = all("article > :is(.thread, .end)", answer.element);
  one("article > .end", detail)?.remove();
  link.replaceWith(...all(".banner", answer.element), ...text, ...rest);
  for (const element of [...text, ...rest]) settlePictures(element);
  takeInThread(detail);
  // Opening the thread marks the item read, and the user may have marked it unread meanwhile.
  if (one(".item-bar [data-key~=read][aria-pressed=true]", detail)) await noteOpened(detail);
}
