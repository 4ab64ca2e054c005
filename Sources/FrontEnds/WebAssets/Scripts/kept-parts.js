// What kept lists and kept items are both made with.

import { channelName, offlinePage, read } from "./copy-store.js";
import { all, one, parse } from "./dom.js";

/** @typedef {import("./copy-store.js").Index} Index */

/** @type {Promise<Index | undefined> | undefined} */
let index;

new BroadcastChannel(channelName).onmessage = () => {
  index = undefined;
};

/** @returns {Promise<Index | undefined>} */
export function keptIndex() {
  index ??= read("state", "index");
  return index;
}

/**
 * One of the empty forms that `OfflinePage` writes.
 * @param {"list" | "missing" | "reply" | "settings-page"} name
 */
export async function template(name) {
  const response = await globalThis.caches?.match(offlinePage, { ignoreVary: true });
  const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
  return parse(page.getElementById(`offline-${name}`)?.innerHTML ?? "");
}

/**
 * Makes the links of a copy keep the same list beside the pages that they lead to.
 * @param {string} place
 * @param {HTMLElement} element
 */
export function putBeside(place, element) {
  one("a[data-key~=back]", element)?.setAttribute("href", place);
  for (const link of all("a:is([href^='/item/'], [href^='/page/'], [href^='/places'])", element)) {
    const url = new URL(link.getAttribute("href") ?? "", location.href);
    if (place === "/") url.searchParams.delete("in");
    else url.searchParams.set("in", place);
    link.setAttribute("href", url.pathname + url.search + url.hash);
  }
}
