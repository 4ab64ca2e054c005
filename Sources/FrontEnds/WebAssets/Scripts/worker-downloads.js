// The service worker's own requests.

import { isFromServer, isSignedOut, longTimeout, Unreachable, whileReachable } from "./reach.js";

export class SignedOut extends Error {}

/** The server answered with an error. */
export class Refused extends Error {}

/**
 * @param {string} address
 * @param {{isForScript?: boolean}} [options] Whether to ask as the script does, which gets a pane and not a page.
 * @returns {Promise<Response>} Its body has arrived whole.
 */
export function download(address, options = {}) {
  const fetchWhole = async () => {
    const response = await fetch(address, { headers: options.isForScript ? { "Agg-Script": "1" } : {} });
    if (!isFromServer(response)) throw new Unreachable();
    if (isSignedOut(response)) throw new SignedOut();
    if (!response.ok) throw new Refused();
    return new Response(await response.blob(), response);
  };
  return whileReachable(fetchWhole(), longTimeout);
}
