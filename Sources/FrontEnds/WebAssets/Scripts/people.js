// Keeping the open item in step with who is muted, and with the notes on people.

import { reloadComments } from "./comment-parts.js";
import { currentThread } from "./comments.js";
import { one, pane } from "./dom.js";
import { onPane } from "./navigation.js";
import { fetchPane } from "./server.js";

/** Counts the changes to mutes and notes that the server has reported. */
let changes = 0;
/** @type {WeakMap<HTMLElement, number>} How many of those changes each pane shows. */
const shown = new WeakMap();

export function startPeople() {
  // A pane that Back brings back was written before whatever was done on the person's page.
  onPane("detail", (detail, arrival) => (arrival === "restored" ? update(detail) : shown.set(detail, changes)));
  document.addEventListener("filterschange", () => {
    changes++;
    update(pane("detail"));
  });
}

/** @param {HTMLElement} detail */
async function update(detail) {
  const before = shown.get(detail) ?? 0;
  // Loading the comments again would close a reply that is being written.
  if (before === changes || one(".comment .reply", detail)) return;
  shown.set(detail, changes);
  try {
    await Promise.all([updateHeading(detail), currentThread() && reloadComments()]);
  } catch {
    // Nobody asked for this, so a failure only leaves it for the next time.
    shown.set(detail, before);
  }
}

/** @param {HTMLElement} detail */
async function updateHeading(detail) {
  const address = one(".heading", detail)?.dataset.preview;
  if (!address) return;
  const { element } = await fetchPane(address);
  const note = one(".heading .person-note", element);
  if (note) one(".heading .person-note", detail)?.replaceWith(note);
}
