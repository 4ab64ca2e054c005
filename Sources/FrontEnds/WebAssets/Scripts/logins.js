// Coming back from a site's login to the page that asked for it.

import { around, one } from "./dom.js";
import { onPane, reloadDetail } from "./navigation.js";
import { reporting } from "./notices.js";

/** @type {string | null} The path of the page that the login under way leads back to. */
let origin = null;

export function startLogins() {
  document.addEventListener("submit", ({ target }) => {
    const form = around(target, "form[action='/sites/step']");
    const next = one("[name=next]", form)?.getAttribute("value");
    if (next) origin = new URL(next, location.href).pathname;
  });
  onPane("detail", (_, arrival) => {
    if (location.pathname.startsWith("/sites")) return;
    const hasReturned = arrival === "new" && location.pathname === origin;
    origin = null;
    if (hasReturned && history.state?.hasPrevious) dropRepeatedStep();
  });
}

/** The page has taken the login's place in the history, just after itself, so Back would seem to do nothing. */
function dropRepeatedStep() {
  addEventListener("popstate", () => reporting(reloadDetail()), { once: true });
  history.back();
}
