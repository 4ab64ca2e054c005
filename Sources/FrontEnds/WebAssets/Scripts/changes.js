// The kinds of change that can wait in the outbox, and how they bear on one another.

/**
 * @typedef {{address: string, fields: string, made: number}} Change
 *
 * @typedef {object} Kind
 * @property {RegExp} addresses
 * @property {string} [queue] The changes of one queue are sent one at a time. Without one, each address has its own.
 * @property {boolean} [isOrdered] Whether each change to an address builds on those before it.
 * @property {string[]} [replaced] The fields of which only the last value counts. A change is needless once a later
 *   change to its address repeats all its other fields.
 * @property {string[]} [stale] The parts of the page that are made again from the copies while the change waits.
 */

/** @type {Kind[]} */
const kinds = [
  { addresses: /^\/read$|^\/item\/[^/]+\/(read|save|opened)$/, queue: "marks" },
  // The server keeps progress only in an item that it knows to have been opened.
  { addresses: /^\/item\/[^/]+\/progress$/, queue: "marks", replaced: ["side", "fraction"] },
  // These wait for another site, and must not hold up the marks.
  { addresses: /^\/item\/[^/]+\/(vote|downvote|favorite|watch)$/, queue: "sites" },
  { addresses: /^\/item\/[^/]+\/position$/, replaced: ["top", "selected"], isOrdered: true },
  { addresses: /^\/playback$/, replaced: ["seconds"] },
  { addresses: /^\/item\/[^/]+\/seen$/ },
  { addresses: /^\/(unread-only|order)$/, replaced: ["on", "order"], stale: ["list"] },
  { addresses: /^\/(folder|hide-read-feeds)$/, replaced: ["on"], stale: ["places"] },
];

export const toggleAddress = /^\/item\/([^/]+)\/(read|save|vote|downvote|favorite|watch)$/;

/** @param {string} address */
export function canWait(address) {
  return kindOf(address) !== undefined;
}

/** @param {string} address */
export function kindOf(address) {
  return kinds.find((kind) => kind.addresses.test(address));
}

/** @param {Change} change */
export function queueOf(change) {
  return kindOf(change.address)?.queue ?? change.address;
}

/**
 * What a change is about, as far as order matters. It must not overtake an earlier change with one of its subjects.
 * @param {Change} change
 */
export function subjectsOf(change) {
  if (kindOf(change.address)?.isOrdered) return [change.address];
  return marksSetBy(change).map(([address]) => address);
}

/**
 * Whether a change makes an earlier one needless.
 * @param {Change} later
 * @param {Change} earlier
 */
export function replaces(later, earlier) {
  const replaced = later.address === earlier.address && kindOf(later.address)?.replaced;
  if (!replaced) return false;
  const repeated = new Set(later.fields.split("&"));
  const fields = earlier.fields.split("&").filter(Boolean);
  return fields.every((field) => repeated.has(field) || replaced.includes(field.split("=")[0]));
}

/**
 * The marks that a change sets, by the address that each toggle posts to.
 * @param {Change} change
 * @returns {[string, boolean][]}
 */
export function marksSetBy({ address, fields }) {
  const values = new URLSearchParams(fields);
  if (toggleAddress.test(address)) return [[address, values.get("on") === "true"]];
  if (address.endsWith("/opened")) return [[address.replace(/opened$/, "read"), true]];
  const refs = values.get("refs")?.split(",") ?? [];
  return refs.map((ref) => [`/item/${ref}/read`, values.get("on") !== "false"]);
}
