// Telling the server that a story has been shown.

import { all, one } from "./dom.js";
import { onPane } from "./navigation.js";
import { reporting, showNotice } from "./notices.js";
import { post } from "./server.js";
import { setToggles } from "./toggles.js";

export function startStories() {
  onPane("detail", (detail, arrival) => arrival === "new" && reporting(noteOpened(detail)));
}

/** @param {HTMLElement} detail */
async function noteOpened(detail) {
  const form = one("form[data-opened]", detail);
  if (!form) return;
  const fields = all("input", form).map((field) => ["name", "value"].map((name) => field.getAttribute(name) ?? ""));
  setToggles(`/item/${detail.dataset.ref}/read`, true);
  if (one(".thread", detail)) one(".row.selected .news")?.classList.add("seen");
  const report = await post(form.getAttribute("action") ?? "", new URLSearchParams(fields));
  if (report.notice) showNotice(report.notice);
}
