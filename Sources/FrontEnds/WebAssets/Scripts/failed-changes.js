// Telling the user of marks that the server fails on. They wait until it takes them, or the user discards them.

import { marksSetBy } from "./changes.js";
import { one } from "./dom.js";
import { make } from "./elements.js";
import { syncMarks } from "./live.js";
import { reporting, say } from "./notices.js";
import { discard, outbox, waitingChanges } from "./outbox.js";

/** @type {Set<number>} The times of the changes that this page has told of. */
const told = new Set();

export function startFailedChanges() {
  outbox.addEventListener("failure", (event) => event instanceof CustomEvent && tell(event.detail));
}

/** @param {import("./changes.js").Change} change */
function tell(change) {
  if (told.has(change.made) || marksSetBy(change).length === 0) return;
  told.add(change.made);
  const failed = waitingChanges().filter(({ made }) => told.has(made));
  const subject = failed.length === 1 ? "1 change. It waits, and is" : `${failed.length} changes. They wait, and are`;
  say(`The server could not take ${subject} tried again each minute.`, true);
  const onclick = () => reporting(discard(failed).then(syncMarks));
  one("#notices .toast")?.append(make("button", { className: "button", textContent: "Discard", onclick }));
}
