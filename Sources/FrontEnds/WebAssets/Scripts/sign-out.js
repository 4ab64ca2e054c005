// Signing out, which needs no server: the browser erases its copies at once, and a cookie tells the server later.

import { around } from "./dom.js";
import { unsentDrafts } from "./drafts.js";
import { eraseLibrary, setSignedOutCookie, signedOutKey } from "./erasure.js";
import { reporting } from "./notices.js";
import { sendWaiting, waitingChanges } from "./outbox.js";
import { shortTimeout, sleep } from "./reach.js";

const warning =
  "Some changes or drafts on this device have not reached the server, and signing out erases them. Sign out anyway?";

const signIn = document.body.dataset.signIn ?? "";

export function startSignOut() {
  document.addEventListener("submit", (event) => {
    if (!around(event.target, "form[action='/logout']")) return;
    event.preventDefault();
    reporting(signOut());
  });
  // The user may have signed out in another tab, or have come Back to a page from the browser's own cache.
  const check = () => localStorage.getItem(signedOutKey) === signIn && leave();
  addEventListener("storage", ({ key }) => key === signedOutKey && check());
  addEventListener("pageshow", ({ persisted }) => persisted && check());
  check();
}

async function signOut() {
  await Promise.race([sendWaiting(), sleep(shortTimeout)]);
  const hasUnsent = waitingChanges().length + unsentDrafts().length > 0;
  if (hasUnsent && !confirm(warning)) return;
  localStorage.setItem(signedOutKey, signIn);
  await leave();
}

/** Only loading another page makes the script forget what it has of the library. */
async function leave() {
  document.documentElement.style.display = "none";
  setSignedOutCookie(signIn, true);
  await eraseLibrary().finally(() => location.replace("/login"));
}
