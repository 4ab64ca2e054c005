// The service worker. It starts the reader without the server, serves kept pictures, and keeps the copies up to date.
//
// A worker of any version keeps the files of whatever version the server has. So a new worker can wait until the
// reader is closed. Replacing a worker under an open page can leave Chromium's page loads hanging.

import { eraseCopies, offlinePage, read } from "./copy-store.js";
import { isFromServer, shortTimeout, whileReachable } from "./reach.js";
import { updateCopies } from "./worker-copies.js";
import { download, SignedOut } from "./worker-downloads.js";

/** @typedef {import("./copy-store.js").Index} Index */

/** Stands in for every page once the user has signed out, which erases the `offlinePage`. */
const signedOutPage = "/offline/signed-out";

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** @type {Promise<void> | null} */
let updating = null;
/** @type {number | null} The room in bytes for the next update, if a page has asked for one. */
let wantedRoom = null;

worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("message", (event) => event.waitUntil(askForUpdate(event.data.room)));
worker.addEventListener("fetch", (event) => {
  const { method, mode, url, destination } = event.request;
  const { origin, pathname } = new URL(url);
  if (method !== "GET" || origin !== location.origin) return;
  if (mode === "navigate") event.respondWith(page(event));
  else if (pathname.startsWith("/static/")) event.respondWith(file(event.request));
  else if (pathname.startsWith("/picture/") && destination === "image") event.respondWith(picture(event.request));
});

async function activate() {
  // The browser then asks for a page by itself, with the headers that say where the user came from.
  await worker.registration.navigationPreload.enable();
  await worker.clients.claim();
}

/**
 * @param {FetchEvent} event
 * @returns {Promise<Response>}
 */
async function page(event) {
  const asking = askForPage(event);
  const response = await whileReachable(asking, shortTimeout).catch(() => undefined);
  // A proxy may ask for a sign-in of its own, so only its reports that the server is away are replaced.
  if (response && (response.status < 500 || isFromServer(response))) return response;
  const kept = await caches.match(offlinePage, { ignoreVary: true });
  return kept ?? (await caches.match(signedOutPage, { ignoreVary: true })) ?? asking;
}

/**
 * @param {FetchEvent} event
 * @returns {Promise<Response>}
 */
async function askForPage(event) {
  const response = (await event.preloadResponse) ?? (await fetch(event.request));
  // Firefox gives a failed preload as a response, where Chromium throws.
  if (response.type === "error") throw new TypeError("The page could not be fetched.");
  return response;
}

/** @param {Request} request */
async function file(request) {
  return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

/** @param {Request} request */
async function picture(request) {
  /** @type {import("./copy-store.js").Picture | undefined} */
  const kept = await read("pictures", new URL(request.url).pathname);
  return kept?.file ? new Response(kept.file) : fetch(request);
}

/**
 * Runs one update at a time. Whatever is asked for meanwhile becomes one more.
 * @param {number} room
 */
function askForUpdate(room) {
  wantedRoom = room;
  updating ??= updateWhileWanted().finally(() => {
    updating = null;
  });
  return updating;
}

async function updateWhileWanted() {
  while (wantedRoom !== null) {
    const room = wantedRoom;
    wantedRoom = null;
    try {
      const askedAt = Date.now();
      /** @type {Index} */
      const index = { ...(await (await download("/offline/index")).json()), askedAt };
      await keepReader(index);
      await updateCopies(index, room, () => wantedRoom !== null);
    } catch (error) {
      // After any other failure the copies stay as they are, and the next update goes on from there.
      if (error instanceof SignedOut) await Promise.all([eraseCopies(), dropCaches(null)]);
    }
  }
}

/**
 * Keeps the scripts, the styles and the page that needs them, in a cache that is named after the server's version.
 * @param {Index} index
 */
async function keepReader({ version, files }) {
  const cache = await caches.open(version);
  // The pages are stored last, so a cache that has them is whole.
  if (!(await cache.match(offlinePage, { ignoreVary: true }))) await cache.addAll(files);
  await cache.put(offlinePage, await download(offlinePage));
  await cache.put(signedOutPage, await download(signedOutPage));
  await dropCaches(version);
}

/** @param {string | null} spared */
async function dropCaches(spared) {
  const names = (await caches.keys()).filter((name) => name !== spared);
  await Promise.all(names.map((name) => caches.delete(name)));
}
