// The database in which the service worker keeps copies of items, and from which the page shows them.

/**
 * What the server wants kept. Its counterpart is `OfflineIndex`.
 * @typedef {object} Index
 * @property {string} version The server's.
 * @property {string[]} files The addresses of its scripts, styles and icons.
 * @property {{ref: string, version: string, marks: string[]}[]} items The most wanted come first.
 * @property {Record<string, {title: string, isOfNews: boolean, refs: string[]}>} lists By address.
 * @property {number} askedAt When the worker asked for it, by this device's clock.
 *
 * An item as the server sends it. Its counterpart is `OfflineCopy`.
 * @typedef {object} Copy
 * @property {string} ref
 * @property {string} version The server's.
 * @property {string} row
 * @property {{side: string, html: string, isFinal: boolean, parts: Record<string, string>}[]} panes
 *
 * An item as it is stored. Its panes are stored apart, since a list needs none of them.
 * @typedef {object} Entry
 * @property {string} version
 * @property {string} serverVersion
 * @property {number} bytes
 * @property {string | null} row It is `null` if there was no room for the item.
 * @property {{side: string, isFinal: boolean}[]} sides The first is the side that it opens on.
 * @property {string[]} panes Their keys in the store `panes`.
 * @property {string[]} pictures Their addresses.
 *
 * A picture, or the time at which it could not be fetched.
 * @typedef {{file?: Blob, bytes: number, failedAt?: number}} Picture
 *
 * How the last update went.
 * @typedef {{items: number, wanted: number, bytes: number, isComplete: boolean, isDiskFull?: boolean}} Summary
 */

/**
 * - `state`: the `index`, the `summary` and the `sidebar`.
 * - `entries`: an `Entry` for each ref.
 * - `panes`: markup, by `paneKey` or, for a further part of a thread, by its address.
 * - `pictures`: a `Picture` for each address.
 * @typedef {"state" | "entries" | "panes" | "pictures"} Store
 */

/** @type {Store[]} */
const stores = ["state", "entries", "panes", "pictures"];
const databaseName = "copies";

/** The page that stands in for every other while the server cannot be reached. It is kept with the scripts. */
export const offlinePage = "/offline/page";
/** The worker announces on this channel that the copies have changed. */
export const channelName = "copies";

/** @type {Promise<IDBDatabase> | undefined} */
let opened;

/**
 * @param {string} ref
 * @param {string} side
 */
export function paneKey(ref, side) {
  return `${ref} ${side}`;
}

/** Once the copies are erased, the database that this gave can no longer be used. */
export function openCopies() {
  opened ??= open();
  return opened;
}

export function eraseCopies() {
  return finished(indexedDB.deleteDatabase(databaseName));
}

/**
 * Gives `undefined` if nothing is stored under the key, or if the browser allows no database.
 * @param {Store} store
 * @param {string} key
 */
export function read(store, key) {
  const reading = openCopies().then((database) => finished(database.transaction(store).objectStore(store).get(key)));
  return reading.catch(() => undefined);
}

/**
 * @param {IDBDatabase} database
 * @param {Store} store
 */
export async function readAll(database, store) {
  const records = database.transaction(store).objectStore(store);
  const [keys, values] = await Promise.all([finished(records.getAllKeys()), finished(records.getAll())]);
  return new Map(keys.map((key, position) => [String(key), values[position]]));
}

/**
 * Makes all the changes or none.
 * @param {IDBDatabase} database
 * @param {[Store, string, unknown][]} changes A value of `undefined` removes the key.
 */
export function write(database, changes) {
  const transaction = database.transaction(stores, "readwrite");
  for (const [store, key, value] of changes) {
    if (value === undefined) transaction.objectStore(store).delete(key);
    else transaction.objectStore(store).put(value, key);
  }
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

async function open() {
  const opening = indexedDB.open(databaseName);
  opening.onupgradeneeded = () => stores.map((store) => opening.result.createObjectStore(store));
  const database = await finished(opening);
  const forget = () => {
    database.close();
    opened = undefined;
  };
  database.onversionchange = forget;
  database.onclose = forget;
  return database;
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function finished(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
