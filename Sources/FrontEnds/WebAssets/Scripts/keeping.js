// Starting the service worker, and telling it when to bring its copies up to date.

import { connection, isOnline } from "./connection.js";
import { read } from "./copy-store.js";
import { eraseOfflineReader } from "./erasure.js";
import { sendWaiting } from "./outbox.js";

const roomKey = "room";
const usualMegabytes = 200;
/** In milliseconds: how long an update waits for the page to settle, and the least time between two. */
const settling = 1500;
const leastInterval = 15_000;
/** Each update fetches the whole index, so with many saved items they come less often. In milliseconds. */
const intervalPerItem = 10;

/** @type {Promise<string | null>} Why the browser runs no service worker, or `null` if it does. */
let obstacle = Promise.resolve(null);
let timer = 0;
let earliestUpdate = 0;

export function startKeeping() {
  obstacle = register();
  connection.addEventListener("change", scheduleUpdate);
  connection.addEventListener("upgrade", update);
  // The phone is being put away, perhaps for a journey, so there may be no later chance.
  document.addEventListener("visibilitychange", () => (document.hidden ? timer && update() : scheduleUpdate()));
  scheduleUpdate();
}

export function keepingObstacle() {
  return obstacle;
}

/** The most that the copies may take on this device. 0 keeps none. */
export function roomInMegabytes() {
  return Number(localStorage.getItem(roomKey) ?? usualMegabytes);
}

/** @param {number} megabytes */
export async function setRoom(megabytes) {
  localStorage.setItem(roomKey, String(megabytes));
  if (megabytes === 0) return eraseOfflineReader();
  // A browser that is short of space otherwise drops what a site has stored.
  navigator.storage?.persist();
  obstacle = register();
  await obstacle;
  update();
}

/** Says that the library has changed. */
export function scheduleUpdate() {
  timer ||= setTimeout(update, Math.max(settling, earliestUpdate - Date.now()));
}

async function update() {
  clearTimeout(timer);
  timer = 0;
  if (!isOnline() || roomInMegabytes() === 0 || (await obstacle)) return;
  /** @type {import("./copy-store.js").Summary | undefined} */
  const summary = await read("state", "summary");
  earliestUpdate = Date.now() + Math.max(leastInterval, intervalPerItem * (summary?.wanted ?? 0));
  // What was saved without a connection belongs among the copies.
  await sendWaiting();
  const registration = await navigator.serviceWorker.ready;
  registration.active?.postMessage({ room: roomInMegabytes() * 1_000_000 });
}

/** @returns {Promise<string | null>} What stands in the way, with what to do about it. */
async function register() {
  if (!isSecureContext) {
    return "Browsers keep pages only from an address with HTTPS, or from localhost. Open the reader over HTTPS: run agg serve without --plain-http, or put it behind Tailscale or a reverse proxy.";
  }
  if (!navigator.serviceWorker) {
    return "This window runs no service workers, as is usual in a private window or inside another app. Open the reader in an ordinary window of an up-to-date browser.";
  }
  if (roomInMegabytes() === 0) return null;
  try {
    await navigator.serviceWorker.register("/worker.js", { type: "module" });
    return null;
  } catch (error) {
    // Without the server no new worker can be fetched, but the one that is there still runs.
    return navigator.serviceWorker.controller ? null : explain(error);
  }
}

/** @param {unknown} error From registering the worker. */
function explain(error) {
  if (error instanceof DOMException && error.name === "SecurityError" && location.protocol === "https:") {
    return "This browser does not trust the server's certificate, so it will keep no pages. Install the root certificate on this device, and load the page again.";
  }
  const reason = error instanceof Error ? error.message : String(error);
  return `The browser would not start the service worker. Allow this site to store data, or update the browser, and load the page again. It said: ${reason}`;
}
