// Starting the reader with or without the server, and saying which it is.

import { connection, isOnline, setOnline, startConnection } from "./connection.js";
import { startDeliveries } from "./deliveries.js";
import { one, pane } from "./dom.js";
import { unsentDrafts } from "./drafts.js";
import { eraseEverything, signInKey } from "./erasure.js";
import { keptPane, noteShownItem } from "./kept-panes.js";
import { template } from "./kept-parts.js";
import { showWaitingMarks, waitingMarks } from "./local-marks.js";
import { onPane } from "./navigation.js";
import { dismissProblem } from "./notices.js";
import { outbox, startOutbox } from "./outbox.js";
import { Unreachable } from "./reach.js";

/** With a connection, a change is mentioned only once it has waited for so many milliseconds. */
const longestQuietWait = 3000;

const status = document.createElement("p");
let statusTimer = 0;

/** Must end before any other part of the script looks at the page. */
export async function startOffline() {
  await forgetOtherSignIn();
  startConnection();
  startDeliveries();
  startStatus();
  if ("offlinePage" in pane("list").dataset) await fillOfflinePage();
  showWaitingMarks(document);
  onPane("detail", reloadWhenOnline);
  onPane("detail", ({ dataset }) => dataset.ref && noteShownItem(dataset.ref));
  startOutbox();
}

/** Refs mean other items in another library, so no copy or change may outlive the sign-in that it was kept under. */
async function forgetOtherSignIn() {
  const signIn = document.body.dataset.signIn ?? "";
  const earlier = localStorage.getItem(signInKey);
  if (earlier !== null && earlier !== signIn) await eraseEverything();
  localStorage.setItem(signInKey, signIn);
}

/** The service worker has sent an empty page in place of the server's. This puts the kept panes into it. */
async function fillOfflinePage() {
  setOnline(false);
  const url = new URL(location.href);
  const shown = (await keptPane(url)) ?? (await template("missing"));
  const beside = new URL(url.searchParams.get("in") ?? "/", url);
  const list = shown?.id === "list" ? null : await keptPane(beside);
  const places = await keptPane(
    new URL(`/places?${new URLSearchParams({ in: (list ?? shown)?.dataset.place ?? "/" })}`, url),
  );
  for (const element of [places, list, shown]) {
    if (element) document.getElementById(element.id)?.replaceWith(element);
  }
  document.body.dataset.shows = shown?.id;
  document.title = `${shown?.dataset.title} · agg`;
}

/** @param {HTMLElement} detail If it only stands in for a page that needs the server, that page takes its place. */
function reloadWhenOnline(detail) {
  if (!one("[data-stand-in]", detail)) return;
  connection.addEventListener("change", () => isOnline() && detail.isConnected && location.reload());
}

function startStatus() {
  status.id = "connection";
  status.setAttribute("role", "status");
  one("main")?.after(status);
  connection.addEventListener("change", updateStatus);
  outbox.addEventListener("change", updateStatus);
  connection.addEventListener("change", () => {
    if (isOnline() && one("#notices .problem")?.textContent === new Unreachable().message) dismissProblem();
  });
}

function updateStatus() {
  clearTimeout(statusTimer);
  if (isOnline() && status.textContent === "") statusTimer = setTimeout(showStatus, longestQuietWait);
  else showStatus();
}

function showStatus() {
  const count = waitingMarks().size + unsentDrafts().length;
  const words = [isOnline() ? "" : "Offline", count > 0 ? `${count} waiting` : ""];
  const text = words.filter(Boolean).join(" · ");
  if (status.textContent !== text) status.textContent = text;
}
