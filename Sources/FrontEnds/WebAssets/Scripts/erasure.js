// Erasing all that this browser has kept for a sign-in.

import { eraseCopies, offlinePage } from "./copy-store.js";

/** Names the sign-in that the stored things belong to. */
export const signInKey = "sign-in";
/** Names the sign-in that the user has ended in this browser, until the server has ended it too. */
export const signedOutKey = "signed-out";

/**
 * Sets the cookie by which the server ends a sign-in, or removes it. See `signIn(unlessEndedBy:)`.
 * @param {string} signIn
 * @param {boolean} isSet
 */
export function setSignedOutCookie(signIn, isSet) {
  const seconds = isSet ? 400 * 86_400 : 0;
  // biome-ignore lint/suspicious/noDocumentCookie: The Cookie Store API needs HTTPS and a recent browser.
  document.cookie = `agg-signed-out-${signIn}=1; Path=/; Max-Age=${seconds}; SameSite=Lax`;
}

/** Erases all that came from the library. The worker and its files stay, to say that the user is signed out. */
export async function eraseLibrary() {
  for (const key of Object.keys(localStorage)) {
    if (key !== signInKey && key !== signedOutKey) localStorage.removeItem(key);
  }
  sessionStorage.clear();
  for (const name of (await globalThis.caches?.keys()) ?? []) {
    await (await caches.open(name)).delete(offlinePage, { ignoreVary: true });
  }
  await eraseCopies();
}

export async function eraseEverything() {
  localStorage.clear();
  sessionStorage.clear();
  await eraseOfflineReader();
}

/** Removes the service worker with its files and copies. Changes that wait to be sent stay. */
export async function eraseOfflineReader() {
  const registration = await navigator.serviceWorker?.getRegistration();
  await registration?.unregister();
  await eraseCopies();
  const names = (await globalThis.caches?.keys()) ?? [];
  await Promise.all(names.map((name) => caches.delete(name)));
}
