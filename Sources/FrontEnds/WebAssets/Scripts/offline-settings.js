// The part of Settings that says what this device keeps, and sets the room for it.

import { channelName, read } from "./copy-store.js";
import { all, around, one } from "./dom.js";
import { keepingObstacle, roomInMegabytes, setRoom } from "./keeping.js";
import { onPane } from "./navigation.js";
import { reporting } from "./notices.js";

export function startOfflineSettings() {
  const show = () => reporting(showState());
  onPane("detail", show);
  new BroadcastChannel(channelName).onmessage = show;
  document.addEventListener("click", (event) => {
    const button = around(event.target, "#offline-settings button");
    if (!(button instanceof HTMLButtonElement)) return;
    reporting(setRoom(Number(button.value)).then(showState));
    showChoice();
  });
}

function showChoice() {
  for (const button of all("#offline-settings button")) {
    button.setAttribute("aria-pressed", String(Number(button.getAttribute("value")) === roomInMegabytes()));
  }
}

async function showState() {
  const line = one("#offline-state");
  if (!line) return;
  showChoice();
  line.textContent = (await keepingObstacle()) ?? (await describeCopies());
}

async function describeCopies() {
  if (roomInMegabytes() === 0) return "Nothing is kept on this device.";
  /** @type {import("./copy-store.js").Summary | undefined} */
  const summary = await read("state", "summary");
  if (!summary) return "Fetching the items to keep…";
  const count = summary.items < summary.wanted ? `${summary.items} of ${summary.wanted}` : summary.items;
  const size = Math.max(0.1, summary.bytes / 1_000_000).toFixed(1);
  const kept = `${count} ${summary.wanted === 1 ? "item is" : "items are"} kept, in ${size} MB.`;
  if (summary.isDiskFull) return `${kept} The device has no room for more. Free some space, or choose less here.`;
  return summary.isComplete ? kept : `${kept} Fetching their pictures…`;
}
