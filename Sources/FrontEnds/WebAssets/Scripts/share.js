// Sending the open item's link to someone. The server has taken any private feed's token out of it.

import { pane } from "./dom.js";
import { say } from "./notices.js";

export async function shareItem() {
  const { share: url, shareTitle: title } = pane("detail").dataset;
  if (!url || !navigator.share) return copySharedLink();
  try {
    await navigator.share({ title, url });
  } catch (error) {
    const wasDismissed = error instanceof DOMException && error.name === "AbortError";
    if (!wasDismissed) await copySharedLink();
  }
}

export function copySharedLink() {
  const { share, link } = pane("detail").dataset;
  if (link && !share) return say("This item's link would give away your private feed, so it is not shared.");
  return copyLink(share);
}

/** @param {string | undefined} link */
export async function copyLink(link) {
  if (!link) return say("There is no link to copy.");
  // A page that came without TLS is given no clipboard.
  if (!navigator.clipboard) return void prompt("Copy the link:", link);
  await navigator.clipboard.writeText(link);
  return say("The link is copied.");
}
