// Bringing a kept thread up to date with what the user has done in it on this device.

import { fieldsSentTo } from "./deliveries.js";
import { all, one, parse } from "./dom.js";
import { foldsIn, setFolds } from "./folds.js";

/** @typedef {(address: string) => Promise<string | undefined>} PartReader Gives the markup of a kept part. */

/**
 * @param {HTMLElement} element An item's pane, or a further part of its thread.
 * @param {URL} url Its address.
 * @param {PartReader} readPart
 */
export async function replayVisits(element, url, readPart) {
  const thread = one(".thread", element);
  if (!thread && element.id !== "comments") return;
  const positionAddress = thread?.dataset.position ?? url.pathname.replace(/comments$/, "position");
  const places = fieldsSentTo(positionAddress);
  const last = places.at(-1);
  if (thread && last) {
    thread.dataset.top = last.get("top") ?? "";
    thread.dataset.selected = last.get("selected") ?? "";
    if (thread.dataset.top) await writeOut(thread.dataset.top, thread, readPart);
  }
  const seenAddress = positionAddress.replace(/position$/, "seen");
  const seen = new Set(fieldsSentTo(seenAddress).flatMap((fields) => fields.getAll("comment")));
  for (const comment of all(".comment.new", element)) {
    if (!seen.has(comment.dataset.comment ?? "")) continue;
    comment.classList.remove("new");
    one(":scope > summary > .news", comment)?.remove();
  }
  for (const place of places) setFolds(all(".comment", element), foldsIn(place));
}

/**
 * Puts the parts that lead to a comment in the place of their links.
 * @param {string} key The comment's.
 * @param {HTMLElement} within
 * @param {PartReader} readPart
 * @returns {Promise<boolean>} Whether the comment was found.
 */
async function writeOut(key, within, readPart) {
  if (one(`.comment[data-comment="${CSS.escape(key)}"]`, within)) return true;
  for (const link of all("a[data-part]", within)) {
    const markup = (await readPart(link.getAttribute("href") ?? "")) ?? "";
    // Parsing every part of a long thread would take seconds.
    const part = markup.includes(key) || markup.includes("data-part") ? parse(markup) : null;
    if (!part || !(await writeOut(key, part, readPart))) continue;
    link.replaceWith(...part.children);
    return true;
  }
  return false;
}
