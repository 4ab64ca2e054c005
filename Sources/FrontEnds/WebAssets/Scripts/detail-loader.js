// Loading the scripts of the detail pane only once they are about to be needed, which keeps the first page small.

import { pane } from "./dom.js";

/** @type {Promise<typeof import("./detail.js")> | undefined} One promise, so that keys which wait keep their order. */
let loading;

/** A page that begins with an item or a sheet names this script itself, and has it already. */
export function loadDetail() {
  loading ??= import("./detail.js");
  return loading;
}

export async function startLoadingDetail() {
  // A finger comes down a moment before its tap. If loading fails, the tap reports that.
  addEventListener("pointerdown", () => loadDetail().catch(() => {}), { once: true, capture: true });
  if (pane("detail").hasChildNodes()) await loadDetail();
}
