// The open item: telling the server that it has been shown, and the state of its bar.

import { all, one } from "./dom.js";
import { onPane } from "./navigation.js";
import { reporting, showNotice } from "./notices.js";
import { post } from "./server.js";
import { setToggles } from "./toggles.js";

/** The bar shows the title once the headline has gone under it. The margin is about the bar's height. */
const headlines = new IntersectionObserver(
  (changes) => {
    for (const { isIntersecting } of changes) one(".running-title")?.classList.toggle("shown", !isIntersecting);
  },
  { rootMargin: "-52px 0px 0px" },
);

export function startStories() {
  onPane("detail", (detail, arrival) => arrival === "new" && reporting(noteOpened(detail)));
  onPane("detail", dressBar);
}

/** Gives the open item the whole width of a wide screen, or brings the lists back. */
export function togglePanes() {
  document.body.classList.toggle("panes-hidden");
  showPanesState();
}

/** @param {HTMLElement} detail */
export function dressBar(detail) {
  headlines.disconnect();
  const headline = one(".heading h1", detail);
  if (headline) headlines.observe(headline);
  showPanesState();
}

function showPanesState() {
  one("[data-action=hide-panes]")?.setAttribute("aria-pressed", String(document.body.matches(".panes-hidden")));
}

/** @param {HTMLElement} detail */
export async function noteOpened(detail) {
  const form = one("form[data-opened]", detail);
  if (!form) return;
  const fields = all("input", form).map((field) => ["name", "value"].map((name) => field.getAttribute(name) ?? ""));
  setToggles(`/item/${detail.dataset.ref}/read`, true);
  const report = await post(form.getAttribute("action") ?? "", new URLSearchParams(fields));
  if (report.notice) showNotice(report.notice);
}
