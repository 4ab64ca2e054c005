// Keeping what is typed in a reply: on the server, and in this browser for as long as the server has not taken it.

import { one, postponer } from "./dom.js";
import { onLeaving } from "./navigation.js";
import { say, showNotice } from "./notices.js";
import { post } from "./server.js";

const saving = postponer(600);

/** @type {Promise<unknown>} */
let lastSave = Promise.resolve();

/** Waits for the draft to be kept. One that came after its reply was posted would bring the text back. */
export async function finishDraft() {
  saving.flush();
  await lastSave;
}

/** @param {HTMLTextAreaElement} field Gets any text that the server was never given. */
export function restoreDraft(field) {
  const unsent = localStorage.getItem(nameOf(field));
  if (unsent === null || unsent === field.value) return;
  field.value = unsent;
  keepDraft(field);
}

/** @param {HTMLTextAreaElement} field One whose text has been posted. */
export function forgetDraft(field) {
  localStorage.removeItem(nameOf(field));
}

/**
 * @param {HTMLTextAreaElement} field
 * @returns {Promise<boolean>} Whether the server has it.
 */
export function keepDraft(field) {
  const saved = lastSave.then(() => save(field));
  lastSave = saved;
  return saved;
}

export function startDrafts() {
  onLeaving(saving.flush);
  document.addEventListener("focusout", saving.flush);
  document.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLTextAreaElement)) return;
    localStorage.setItem(nameOf(target), target.value);
    saving.postpone(() => keepDraft(target));
  });
}

/**
 * An editor that has not been typed in sends nothing, since the draft may have grown on another device.
 * @param {HTMLTextAreaElement} field
 */
async function save(field) {
  const text = field.value;
  const previous = one("input[name=previous]", field.form);
  const known = previous?.getAttribute("value") ?? "";
  try {
    if (text !== known) {
      const report = await post(addressOf(field), new URLSearchParams({ text, previous: known }));
      if (report.notice) showNotice(report.notice);
      if (report.isRefused) return false;
      previous?.setAttribute("value", text);
    }
    if (localStorage.getItem(nameOf(field)) === text) forgetDraft(field);
    return true;
  } catch (error) {
    say(`For now the draft is kept in this browser only. ${error instanceof Error ? error.message : ""}`, true);
    return false;
  }
}

/** @param {HTMLTextAreaElement} field */
function addressOf(field) {
  return one("[formaction]", field.form)?.getAttribute("formaction") ?? "";
}

/** @param {HTMLTextAreaElement} field */
function nameOf(field) {
  return `draft ${addressOf(field)}`;
}
