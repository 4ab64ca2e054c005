// Sending forms in place, and showing what came of them.

import { isOnline } from "./connection.js";
import { one } from "./dom.js";
import { finishDraft, forgetDraft } from "./drafts.js";
import { extendList } from "./list.js";
import { applyLook, syncMarks } from "./live.js";
import { go, reloadDetail, reloadList, shownPane } from "./navigation.js";
import { dismissProblem, reporting, showNotice } from "./notices.js";
import { marksList, standInFor } from "./offline-actions.js";
import { sendWaiting } from "./outbox.js";
import { reloadPlaces } from "./places.js";
import { Unreachable } from "./reach.js";
import { post } from "./server.js";
import { setToggle, setToggles } from "./toggles.js";

/** @type {Record<string, () => Promise<void>>} */
const updaters = { places: reloadPlaces, list: reloadList, detail: reloadDetail, marks: syncMarks, end: extendList };

export function startForms() {
  // On the window, so that it gets only the forms that every listener on the document has left.
  addEventListener("submit", (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement) || event.defaultPrevented) return;
    event.preventDefault();
    if (form.method === "get") reporting(search(form));
    else if (one("input[name=on]", form)) reporting(flip(form));
    else reporting(send(form, event.submitter));
  });
  document.addEventListener("change", (event) => {
    if (event.target instanceof HTMLSelectElement) event.target.form?.requestSubmit();
  });
}

/** @param {HTMLFormElement} form */
function search(form) {
  return go(`${addressOf(form)}?${fieldsOf(form)}`, { replaces: shownPane() === "list" });
}

/**
 * Shows a toggle's change at once, and takes it back if it is refused.
 * @param {HTMLFormElement} form
 */
async function flip(form) {
  const address = addressOf(form);
  const fields = fieldsOf(form);
  const isOn = fields.get("on") === "true";
  /** @param {boolean} state */
  const show = (state) => (address.startsWith("/item/") ? setToggles(address, state) : setToggle(form, state));
  show(isOn);
  const report = await post(address, fields).catch((error) => {
    show(!isOn);
    throw error;
  });
  if (report.isRefused) show(!isOn);
  await act(report, form);
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function send(form, button) {
  const address = button?.getAttribute("formaction") ?? addressOf(form);
  // Undoing or redoing twice in quick succession is meant. Sending any other form twice is a slip.
  const isUndo = address === "/undo" || address === "/redo";
  if (form.matches(".sending") && !isUndo) return;
  form.classList.add("sending");
  try {
    // The change to undo may still be on its way.
    if (isUndo) await sendWaiting();
    const standIn = standInFor(form);
    if (standIn) return await standIn();
    await finishDraft();
    const body = form.enctype === "multipart/form-data" ? new FormData(form) : fieldsOf(form);
    if (button instanceof HTMLButtonElement && button.name) body.set(button.name, button.value);
    const editor = one(".reply textarea", form);
    const report = await (editor ? postReply(address, body) : post(address, body, { hasStandIn: marksList(form) }));
    if (editor instanceof HTMLTextAreaElement && !report.isRefused) forgetDraft(editor);
    await act(report, form);
  } catch (error) {
    // The server may have taken the form. That does no harm to marking, but an undo would be made twice.
    const standIn = error instanceof Unreachable && !isUndo && form.isConnected && standInFor(form);
    if (!standIn) throw error;
    await standIn();
  } finally {
    form.classList.remove("sending");
  }
}

/**
 * A reply never waits to be sent later, when the user would not see it go.
 * @param {string} address
 * @param {URLSearchParams | FormData} body
 */
async function postReply(address, body) {
  if (!isOnline()) throw new Error("You are offline, so your comment was not sent. It is saved as a draft.");
  return post(address, body).catch((error) => {
    if (!(error instanceof Unreachable)) throw error;
    throw new Error("The server stopped answering, so your comment may or may not be posted. Your text is saved.");
  });
}

/**
 * @param {import("./server.js").Report} report
 * @param {HTMLFormElement} form
 */
async function act(report, form) {
  // Asked first, since the form may be in the notice that is about to be replaced.
  const hasMovedOn = !form.isConnected;
  applyLook(report.look);
  if (report.notice) showNotice(report.notice);
  else if (report.destination) dismissProblem();
  // Whoever has moved on meanwhile is not called back.
  if (report.destination && !hasMovedOn) await go(report.destination, { replaces: true });
  const isListNew = report.destination && shownPane() === "list";
  const stale = report.stale.filter((part) => part !== "list" || !isListNew);
  await Promise.all(stale.map((part) => updaters[part]()));
}

/** @param {HTMLFormElement} form */
function addressOf(form) {
  return form.getAttribute("action") ?? "";
}

/** @param {HTMLFormElement} form */
function fieldsOf(form) {
  const fields = new URLSearchParams();
  new FormData(form).forEach((value, name) => {
    fields.append(name, String(value));
  });
  return fields;
}
