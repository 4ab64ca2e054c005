// Keeping the pictures of the kept items.

import { readAll, write } from "./copy-store.js";
import { download, Refused } from "./worker-downloads.js";

/** @typedef {import("./copy-store.js").Picture} Picture */

/** A picture that could not be had is not asked for again within so many milliseconds. */
const pauseAfterFailure = 24 * 3600 * 1000;
/** With fewer bytes left, no more pictures are fetched to see whether they fit. */
const leastRoom = 100_000;

/**
 * Fetches one picture at a time, which leaves the browser's other connections to the page.
 * @param {IDBDatabase} database
 * @param {Set<string>} addresses The most wanted come first.
 * @param {{room: number, isOvertaken: () => boolean}} terms
 * @returns {Promise<number>} The bytes that the kept pictures take.
 */
export async function updatePictures(database, addresses, { room, isOvertaken }) {
  /** @type {Map<string, Picture>} */
  const stored = await readAll(database, "pictures");
  const unwanted = [...stored.keys()].filter((address) => !addresses.has(address));
  await write(
    database,
    unwanted.map((address) => ["pictures", address, undefined]),
  );
  let left = room;
  for (const address of addresses) {
    const earlier = stored.get(address);
    const isFetched = !isOvertaken() && needsFetching(earlier, left);
    let picture = isFetched ? await fetchPicture(address) : earlier;
    // Without its file the size is still noted, so that it is not fetched again until it fits.
    if (picture?.file && picture.bytes > left) picture = { bytes: picture.bytes };
    if (picture?.file) left -= picture.bytes;
    if (picture !== earlier) await write(database, [["pictures", address, picture]]);
  }
  return room - left;
}

/**
 * @param {Picture | undefined} picture
 * @param {number} room
 */
function needsFetching(picture, room) {
  if (picture && !picture.failedAt) return !picture.file && picture.bytes <= room;
  const isResting = Date.now() < (picture?.failedAt ?? 0) + pauseAfterFailure;
  return !isResting && room >= leastRoom;
}

/**
 * @param {string} address
 * @returns {Promise<Picture | undefined>} Nothing if the server is still fetching it.
 */
async function fetchPicture(address) {
  try {
    const response = await download(address);
    // The server sends a blank, which must not be cached, for a thumbnail that is late or missing.
    if (response.headers.get("Cache-Control") === "no-store") return undefined;
    const file = await response.blob();
    return { file, bytes: file.size };
  } catch (error) {
    if (error instanceof Refused) return { bytes: 0, failedAt: Date.now() };
    throw error;
  }
}
