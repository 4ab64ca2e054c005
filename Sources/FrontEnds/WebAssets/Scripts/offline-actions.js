// What takes the place of marking a list read, and of undo, while the server cannot be reached.

import { connection, isOnline } from "./connection.js";
import { around, pane } from "./dom.js";
import { keptIndex } from "./kept-parts.js";
import { rows } from "./list.js";
import { knownMarks, marksSetBy } from "./local-marks.js";
import { reporting, say } from "./notices.js";
import { waitingChanges } from "./outbox.js";
import { post } from "./server.js";
import { setToggles } from "./toggles.js";

/** @type {Set<number>} The times of the waiting changes that have been undone, or that undid another. */
const spent = new Set();

export function startOfflineActions() {
  document.addEventListener("submit", (event) => {
    const address = around(event.target, "form")?.getAttribute("action");
    // The server knows nothing of a list that was made from copies, even once it is back.
    const isListKept = !isOnline() || "kept" in pane("list").dataset;
    if (address === "/read-all" && isListKept) reporting(readKept());
    else if (address === "/undo" && !isOnline()) reporting(undoWaiting());
    else return;
    event.preventDefault();
  });
  connection.addEventListener("change", () => spent.clear());
}

/** Marks only what this device has of the list, since the user has had no way to see the rest. */
async function readKept() {
  const index = await keptIndex();
  const markAt = knownMarks(index);
  const kept = index?.lists[pane("list").dataset.place ?? ""]?.refs ?? [];
  const shown = rows().flatMap((row) => (row.matches(".read") ? [] : (row.dataset.ref ?? [])));
  const refs = [...new Set([...shown, ...kept.filter((ref) => !markAt(`/item/${ref}/read`))])];
  if (refs.length === 0) return say("Nothing here is unread.");
  for (const ref of refs) setToggles(`/item/${ref}/read`, true);
  say(`Marked ${refs.length} ${refs.length === 1 ? "item" : "items"} read.`);
  await post("/read", new URLSearchParams({ refs: refs.join(), undoable: "" }));
}

/** Adds the opposite of the last change. Removing it would not do, since the server may have it already. */
function undoWaiting() {
  const undoable = waitingChanges().filter((change) => !spent.has(change.made) && !change.address.endsWith("/opened"));
  const last = undoable.filter((change) => marksSetBy(change).length > 0).at(-1);
  if (!last) return say("Earlier changes can be undone when the server is back.");
  const before = new Set(waitingChanges());
  for (const [address, isOn] of marksSetBy(last)) {
    setToggles(address, !isOn);
    reporting(post(address, new URLSearchParams({ on: String(!isOn) })));
  }
  for (const change of [last, ...waitingChanges().filter((each) => !before.has(each))]) spent.add(change.made);
  say("Undid the last change.");
}
