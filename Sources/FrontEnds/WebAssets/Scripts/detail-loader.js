// Loading the scripts of the detail pane only once they are about to be needed, which keeps the first page small.

import { pane } from "./dom.js";

/** How many milliseconds to wait before loading kept scripts, so that the list is drawn first. */
const settling = 300;

/** @type {Promise<typeof import("./detail.js")> | undefined} One promise, so that keys which wait keep their order. */
let loading;

/** A page that begins with an item or a sheet names this script itself, and has it already. */
export function loadDetail() {
  loading ??= import("./detail.js");
  return loading;
}

export async function startLoadingDetail() {
  // If loading fails, the tap that needs the scripts reports that.
  const loadEarly = () => loadDetail().catch(() => {});
  // A finger comes down a moment before its tap.
  addEventListener("pointerdown", loadEarly, { once: true, capture: true });
  // The service worker has the scripts, so they cost no download, and the first tap need not wait for them.
  if (navigator.serviceWorker?.controller) setTimeout(loadEarly, settling);
  if (pane("detail").hasChildNodes()) await loadDetail();
}
