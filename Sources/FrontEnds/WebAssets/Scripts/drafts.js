// Keeping what is typed in a reply: on the server, and in this browser for as long as the server has not taken it.

import { connection, isOnline, request, serverTime } from "./connection.js";
import { all, one, postponer } from "./dom.js";
import { onLeaving } from "./navigation.js";
import { say, showNotice } from "./notices.js";
import { outbox } from "./outbox.js";
import { shortTimeout } from "./reach.js";
import { RecentValues } from "./recent-values.js";

/**
 * What the server needs to tell a draft from one that was written elsewhere meanwhile.
 * @typedef {object} Origin
 * @property {string} previous The server's text as this browser last knew it.
 * @property {number} [made] When the draft was last typed in.
 */

const textPrefix = "draft ";
const originPrefix = "draft-origin ";

/** @type {RecentValues<string>} The server's latest drafts as this browser last knew them, by address. */
const copies = new RecentValues("draft-copies", 10);

const saving = postponer(600);

/** @type {Promise<unknown>} */
let lastSave = Promise.resolve();

/** @returns {string[]} The addresses of the drafts that only this browser has. */
export function unsentDrafts() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(textPrefix));
  return keys.map((key) => key.slice(textPrefix.length));
}

/** Waits for the draft to be kept. One that came after its reply was posted would bring the text back. */
export async function finishDraft() {
  saving.flush();
  await lastSave;
}

/** @param {HTMLTextAreaElement} field Gets any text that the server was never given, or cannot give now. */
export function restoreDraft(field) {
  const address = addressOf(field);
  if (!address) return;
  if (field.form?.matches("[data-kept]")) {
    field.value = copies.get(address) ?? "";
    one("input[name=previous]", field.form)?.setAttribute("value", field.value);
  } else {
    keepCopy(address, field.defaultValue);
  }
  field.value = localStorage.getItem(textPrefix + address) ?? field.value;
}

/** @param {HTMLTextAreaElement} field One whose text has been posted. */
export function forgetDraft(field) {
  forget(addressOf(field));
  keepCopy(addressOf(field), "");
}

/**
 * @param {HTMLTextAreaElement} field
 * @returns {Promise<boolean>} Whether the text is safe, here or on the server.
 */
export function keepDraft(field) {
  return sendInTurn(addressOf(field));
}

/** @param {HTMLTextAreaElement} field */
export function discardDraft(field) {
  field.value = "";
  note(field);
  return keepDraft(field);
}

export function startDrafts() {
  onLeaving(saving.flush);
  document.addEventListener("focusout", saving.flush);
  document.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLTextAreaElement) || !addressOf(target)) return;
    note(target);
    saving.postpone(() => keepDraft(target));
  });
  const sendAll = () => isOnline() && unsentDrafts().forEach(sendInTurn);
  connection.addEventListener("change", sendAll);
  sendAll();
}

/** @param {HTMLTextAreaElement} field */
function note(field) {
  const address = addressOf(field);
  const previous = originOf(address)?.previous ?? one("input[name=previous]", field.form)?.getAttribute("value") ?? "";
  localStorage.setItem(textPrefix + address, field.value);
  setOrigin(address, { previous, made: serverTime() });
}

/** @param {string} address */
function sendInTurn(address) {
  const sent = lastSave.then(() => send(address)).finally(() => outbox.dispatchEvent(new Event("change")));
  lastSave = sent;
  return sent;
}

/**
 * An editor that has not been typed in sends nothing, since the draft may have grown on another device.
 * @param {string} address
 */
async function send(address) {
  const text = localStorage.getItem(textPrefix + address);
  if (text === null || !isOnline()) return true;
  const { previous, made } = originOf(address) ?? { previous: "" };
  const body = new URLSearchParams({ text, previous });
  try {
    const answer = await request(address, { method: "POST", body, headers: { "Agg-Made": `${made}` } }, shortTimeout);
    /** @type {import("./server.js").Report} */
    const report = JSON.parse(answer.text);
    if (report.notice) showNotice(report.notice);
    if (!report.isRefused) noteSent(address, text);
    return !report.isRefused;
  } catch (error) {
    if (!isOnline()) return true;
    say(`For now the draft is kept in this browser only. ${error instanceof Error ? error.message : ""}`, true);
    return false;
  }
}

/**
 * @param {string} address
 * @param {string} text What the server now has.
 */
function noteSent(address, text) {
  for (const previous of all(`form:has([formaction="${CSS.escape(address)}"]) input[name=previous]`)) {
    previous.setAttribute("value", text);
  }
  keepCopy(address, text);
  const latest = localStorage.getItem(textPrefix + address);
  if (latest === text || latest === null) forget(address);
  else setOrigin(address, { ...originOf(address), previous: text });
}

/**
 * @param {string} address
 * @param {string} text What the server has. An editor that is opened without the server starts from it.
 */
function keepCopy(address, text) {
  copies.set(address, text || null);
}

/** @param {string} address */
function forget(address) {
  localStorage.removeItem(textPrefix + address);
  localStorage.removeItem(originPrefix + address);
}

/**
 * @param {string} address
 * @returns {Origin | null}
 */
function originOf(address) {
  return JSON.parse(localStorage.getItem(originPrefix + address) ?? "null");
}

/**
 * @param {string} address
 * @param {Origin} origin
 */
function setOrigin(address, origin) {
  localStorage.setItem(originPrefix + address, JSON.stringify(origin));
}

/** @param {HTMLTextAreaElement} field */
function addressOf(field) {
  return one("[name=save][formaction]", field.form)?.getAttribute("formaction") ?? "";
}
