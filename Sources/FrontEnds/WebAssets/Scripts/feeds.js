// The Feeds page: filtering as one types, and selecting feeds to change together.

import { all, around, one, pane, postponer } from "./dom.js";
import { go, onPane } from "./navigation.js";
import { reporting } from "./notices.js";
import { fetchPane } from "./server.js";

const typing = postponer(150);

/** @type {{fields: HTMLInputElement[], menu: number} | null} What to carry over when the page is loaded again. */
let work = null;
/** @type {HTMLInputElement | null} The box that was last pressed, from which a press with Shift selects. */
let anchor = null;
/** Counts requests, so that only the last is shown. */
let turn = 0;

export function startFeeds() {
  onPane("detail", (_, arrival) => {
    if (!one(".feeds")) return;
    if (arrival === "reloaded") restoreWork();
    noteWork();
  });
  document.addEventListener("input", ({ target }) => {
    if (around(target, ".search-feeds")) typing.postpone(() => reporting(filter()));
    if (around(target, ".feeds")) noteWork();
  });
  document.addEventListener("toggle", ({ target }) => around(target, ".batch") && work && noteWork(), true);
  document.addEventListener("click", press);
  document.addEventListener("submit", (event) => {
    // The selection has served its purpose. If the change is refused, the page is not loaded again, and it stays.
    if (around(event.target, ".results")) work = null;
    if (!around(event.target, ".search-feeds")) return;
    event.preventDefault();
    typing.flush();
  });
}

/** @param {MouseEvent} event */
function press(event) {
  const { target } = event;
  const link = around(target, ".feeds .chips a, .feeds .whole");
  if (link instanceof HTMLAnchorElement && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    reporting(link.matches(".whole") ? showResults(link.href) : go(link.href, { replaces: true }));
  } else if (target instanceof HTMLInputElement && target.matches(".feeds [type=checkbox]")) {
    select(target, event.shiftKey);
  }
}

/**
 * @param {HTMLInputElement} box
 * @param {boolean} isRange
 */
function select(box, isRange) {
  const boxes = inputs("[name=id]");
  const [everything] = inputs("[name=all]");
  if (box === everything) {
    for (const each of boxes) each.checked = box.checked;
    return;
  }
  const ends = [boxes.indexOf(box), boxes.indexOf(isRange && anchor?.isConnected ? anchor : box)];
  for (const each of boxes.slice(Math.min(...ends), Math.max(...ends) + 1)) each.checked = box.checked;
  everything.checked = false;
  anchor = box;
}

async function filter() {
  const [words] = inputs("[name=q]");
  if (!words) return;
  const url = new URL(location.href);
  url.searchParams.set("q", words.value);
  url.searchParams.delete("whole");
  await showResults(url.href);
  // Otherwise the words would count as unsent typing, which holds back live updates.
  words.defaultValue = words.value;
}

/** @param {string} address */
async function showResults(address) {
  const ownTurn = ++turn;
  const { element } = await fetchPane(address);
  const fresh = one(".results", element);
  const old = one(".feeds .results", pane("detail"));
  if (ownTurn !== turn || !fresh || !old) return;
  old.replaceWith(fresh);
  history.replaceState(history.state, "", address);
  // "Select all" stood for the feeds that were listed before.
  restoreWork(":not([name=all])");
  noteWork();
}

/** Remembers the selection and what is typed, and says how many feeds are selected. */
function noteWork() {
  const fields = inputs(":checked, [name=q], [name=folder]");
  work = { fields, menu: all(".batch .menu").findIndex((menu) => menu.matches("[open]")) };
  const count = inputs("[name=all]:checked").length
    ? one(".results form")?.dataset.total
    : inputs("[name=id]:checked").length;
  one(".batch .selected")?.replaceChildren(`${count} selected`);
}

/** @param {string} [selector] Which of the remembered fields to restore. */
function restoreWork(selector = "*") {
  if (!work) return;
  /** @param {HTMLInputElement} field */
  const key = (field) => (field.name === "id" ? `id ${field.value}` : field.name);
  const kept = new Map(work.fields.filter((field) => field.matches(selector)).map((field) => [key(field), field]));
  for (const field of inputs(":not([type=hidden])")) {
    const old = kept.get(key(field));
    if (!old || old === field) continue;
    if (field.type === "checkbox") {
      field.checked = true;
    } else {
      field.value = old.value;
      field.setSelectionRange(old.selectionStart, old.selectionEnd);
    }
  }
  if (inputs("[name=all]:checked").length) for (const box of inputs("[name=id]")) box.checked = true;
  all(".batch .menu")[work.menu]?.setAttribute("open", "");
}

/** @param {string} selector */
function inputs(selector) {
  return /** @type {HTMLInputElement[]} */ (all(`.feeds input:is(${selector})`));
}
