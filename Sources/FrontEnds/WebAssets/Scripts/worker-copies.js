// Bringing the kept items up to date, within the room that the user allows. Texts come first, and pictures get the rest.

import { channelName, openCopies, paneKey, readAll, write } from "./copy-store.js";
import { download } from "./worker-downloads.js";
import { updatePictures } from "./worker-pictures.js";

/**
 * @typedef {import("./copy-store.js").Copy} Copy
 * @typedef {import("./copy-store.js").Entry} Entry
 * @typedef {import("./copy-store.js").Index} Index
 * @typedef {[import("./copy-store.js").Store, string, unknown]} Change
 */

const batchSize = 20;
/** With fewer bytes left, no more items are fetched to see whether they fit. */
const leastRoom = 50_000;
const channel = new BroadcastChannel(channelName);

/**
 * @param {Index} index
 * @param {number} room In bytes.
 * @param {() => boolean} isOvertaken Whether a newer update waits. It takes over the pictures that are still missing.
 */
export async function updateCopies(index, room, isOvertaken) {
  const update = new Update(await openCopies(), room);
  try {
    await update.keepItems(index);
    await update.keepPictures(isOvertaken);
  } catch (error) {
    if (error instanceof DOMException && error.name === "QuotaExceededError") await update.report({ isDiskFull: true });
    throw error;
  }
}

class Update {
  /** @type {Map<string, Entry>} The items that are kept, by ref, the most wanted first. */
  kept = new Map();
  /** @type {Map<string, Entry>} What was stored when the update began, by ref. */
  earlier = new Map();
  wanted = 0;
  bytes = 0;

  /**
   * @param {IDBDatabase} database
   * @param {number} room
   */
  constructor(database, room) {
    this.database = database;
    this.room = room;
  }

  /** @param {Index} index */
  async keepItems(index) {
    const sidebar = await textAt("/offline/places");
    this.wanted = index.items.length;
    this.earlier = await readAll(this.database, "entries");
    const wanted = new Set(index.items.map((item) => item.ref));
    const unwanted = [...this.earlier.keys()].filter((ref) => !wanted.has(ref));
    await write(this.database, [
      ["state", "index", index],
      ["state", "sidebar", sidebar],
      ...unwanted.flatMap((ref) => this.removal(ref)),
    ]);
    for (let start = 0; start < index.items.length; start += batchSize) {
      await this.keepBatch(index.items.slice(start, start + batchSize));
    }
    // The lists and their counts go by the index, so it must not name the items that had no room.
    if (this.kept.size < this.wanted) await write(this.database, [["state", "index", narrowed(index, this.kept)]]);
    await this.report({});
  }

  /** @param {() => boolean} isOvertaken */
  async keepPictures(isOvertaken) {
    const addresses = new Set([...this.kept.values()].flatMap((entry) => entry.pictures));
    const room = this.room - this.bytes;
    this.bytes += await updatePictures(this.database, addresses, { room, isOvertaken });
    await this.report({ isComplete: !isOvertaken() });
  }

  /** @param {Partial<import("./copy-store.js").Summary>} details */
  async report(details) {
    const summary = { items: this.kept.size, wanted: this.wanted, bytes: this.bytes, isComplete: false, ...details };
    await write(this.database, [["state", "summary", summary]]);
    channel.postMessage(null);
  }

  /** @param {Index["items"]} items */
  async keepBatch(items) {
    const refs = items.filter((item) => this.needsFetching(item)).map((item) => item.ref);
    /** @type {Copy[]} */
    const copies = refs.length > 0 ? JSON.parse(await textAt(`/offline/items?refs=${refs.join()}`)) : [];
    /** @type {Change[]} */
    const changes = [];
    for (const { ref, version } of items) {
      const copy = copies.find((each) => each.ref === ref);
      changes.push(...(copy ? this.replacement(copy, version) : this.review(ref)));
    }
    if (changes.length > 0) await write(this.database, changes);
  }

  /** @param {Index["items"][number]} item */
  needsFetching({ ref, version }) {
    const entry = this.earlier.get(ref);
    if (entry?.version !== version) return this.hasRoomFor(leastRoom);
    return entry.row === null && this.hasRoomFor(entry.bytes);
  }

  /**
   * Keeps an item that is stored already, unless those before it have taken its room.
   * @param {string} ref
   * @returns {Change[]}
   */
  review(ref) {
    const entry = this.earlier.get(ref);
    if (!entry || entry.row === null) return [];
    return this.admit(ref, entry) ? [] : this.removal(ref);
  }

  /**
   * @param {Copy} copy
   * @param {string} version
   * @returns {Change[]}
   */
  replacement(copy, version) {
    const panes = new Map(copy.panes.flatMap((pane) => Object.entries(pane.parts)));
    for (const { side, html } of copy.panes) panes.set(paneKey(copy.ref, side), html);
    const markup = [copy.row, ...panes.values()];
    /** @type {Entry} */
    const entry = {
      version,
      serverVersion: copy.version,
      bytes: new Blob(markup).size,
      row: copy.row,
      sides: copy.panes.map(({ side, isFinal }) => ({ side, isFinal })),
      panes: [...panes.keys()],
      pictures: markup.flatMap(picturesIn),
    };
    const changes = this.removal(copy.ref);
    if (this.admit(copy.ref, entry)) {
      changes.push(["entries", copy.ref, entry]);
      for (const [key, html] of panes) changes.push(["panes", key, html]);
    } else {
      // Its size is noted, so that it is not fetched again until it fits.
      changes.push(["entries", copy.ref, { ...entry, row: null, sides: [], panes: [], pictures: [] }]);
    }
    return changes;
  }

  /**
   * @param {string} ref
   * @returns {Change[]}
   */
  removal(ref) {
    /** @type {Change[]} */
    const changes = [["entries", ref, undefined]];
    for (const key of this.earlier.get(ref)?.panes ?? []) changes.push(["panes", key, undefined]);
    return changes;
  }

  /**
   * @param {string} ref
   * @param {Entry} entry
   * @returns {boolean} Whether it fits. If so, its room is taken.
   */
  admit(ref, entry) {
    if (!this.hasRoomFor(entry.bytes)) return false;
    this.kept.set(ref, entry);
    this.bytes += entry.bytes;
    return true;
  }

  /** @param {number} bytes */
  hasRoomFor(bytes) {
    return this.bytes + bytes <= this.room;
  }
}

/**
 * @param {Index} index
 * @param {Map<string, Entry>} kept
 * @returns {Index}
 */
function narrowed(index, kept) {
  const lists = Object.entries(index.lists).map(([address, list]) => {
    return [address, { ...list, refs: list.refs.filter((ref) => kept.has(ref)) }];
  });
  return { ...index, items: index.items.filter(({ ref }) => kept.has(ref)), lists: Object.fromEntries(lists) };
}

/** @param {string} address */
async function textAt(address) {
  const response = await download(address, { isForScript: true });
  return response.text();
}

/**
 * A worker has no parser for HTML. A pattern is enough, since the server escapes every `<` of a text.
 * @param {string} html
 */
function picturesIn(html) {
  return [...html.matchAll(/<img [^>]*?src="(\/picture\/[^"]+)"/g)].map((match) => match[1]);
}
