// Erasing all that this browser has kept for a sign-in.

import { eraseCopies } from "./copy-store.js";

/** Names the sign-in that the stored things belong to. */
export const signInKey = "sign-in";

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
