// Telling a server that is busy from one that is out of reach. Both the page and the service worker use this.

/** A request that has no answer after so many milliseconds makes us ask whether the server is there. */
const quietSpell = 1000;

/** How many milliseconds the server has to say so: if there is something else to show, and if there is not. */
export const shortTimeout = 2500;
export const longTimeout = 10_000;

export class Unreachable extends Error {
  constructor(message = "The server cannot be reached. Check the connection, and try again.") {
    super(message);
  }
}

/**
 * Whether the server itself answered. A proxy answers in its place when it is down.
 * @param {Response} response
 */
export function isFromServer(response) {
  return response.headers.has("Agg-Version");
}

/** @param {Response} response */
export function isSignedOut(response) {
  const isSentToSignIn = response.redirected && new URL(response.url).pathname === "/login";
  return isSentToSignIn || response.headers.has("Agg-Signed-Out");
}

/** @param {number} timeout In milliseconds. */
export function ping(timeout) {
  const givingUp = new AbortController();
  setTimeout(() => givingUp.abort(), timeout);
  return fetch("/ping", { signal: givingUp.signal }).then(isFromServer, () => false);
}

/**
 * Waits for a request as long as the server answers pings. It may be waiting for a slow site, which is no fault.
 * @template T
 * @param {Promise<T>} request
 * @param {number} timeout For each ping, in milliseconds.
 * @returns {Promise<T>}
 */
export function whileReachable(request, timeout) {
  let isSettled = false;
  const watch = async () => {
    await sleep(quietSpell);
    while (!isSettled && (await ping(timeout))) await sleep(quietSpell);
    if (!isSettled) throw new Unreachable();
    return request;
  };
  const answer = request.finally(() => {
    isSettled = true;
  });
  return Promise.race([answer, watch()]);
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
