// Writing a reply or an edit under its comment.

import { isOnline } from "./connection.js";
import { all, around, one } from "./dom.js";
import { discardDraft, keepDraft, restoreDraft } from "./drafts.js";
import { closeMenus } from "./menus.js";
import { goBack, onPane } from "./navigation.js";
import { reporting, say } from "./notices.js";
import { fetchPane } from "./server.js";

export function startReplies() {
  onPane("detail", (detail, arrival) => arrival !== "restored" && restoreDrafts(detail));
  document.addEventListener("click", (event) => {
    const link = around(event.target, ".thread a:is([data-key~=reply], [data-key~=edit-comment])");
    if (!(link instanceof HTMLAnchorElement)) return;
    event.preventDefault();
    reporting(openEditor(link));
  });
  document.addEventListener("keydown", (event) => {
    const isSending = event.key === "Enter" && (event.ctrlKey || event.metaKey);
    if (isSending && event.target instanceof HTMLTextAreaElement) event.target.form?.requestSubmit();
  });
  document.addEventListener("submit", (event) => {
    const editor = around(event.target, ".reply");
    if (!editor || !event.submitter?.matches("[formaction]")) return;
    event.preventDefault();
    const field = one("textarea", editor);
    if (!(field instanceof HTMLTextAreaElement)) return;
    const button = event.submitter;
    if (button.matches("[name=quote]")) quote(field, selectionInParent(editor) ?? button.dataset.quotation ?? "");
    else if (button.matches("[name=preview]")) reporting(preview(editor, field));
    else reporting(putAside(editor, field, button.matches("[name=discard]")));
  });
  // Pressing a button would otherwise end the selection that it is to quote.
  document.addEventListener("mousedown", (event) => around(event.target, "[name=quote]") && event.preventDefault());
}

/** @param {HTMLAnchorElement} link */
async function openEditor(link) {
  const actions = around(link, ".actions");
  const form = `.reply:has(form[action="${CSS.escape(link.pathname)}"])`;
  const existing = () => one(`:scope > ${form}`, actions?.parentElement ?? null);
  closeMenus();
  if (!existing()) {
    const { element } = await fetchPane(link.href);
    const editor = one(".reply", element);
    if (!editor) throw new Error(one(".banner", element)?.textContent ?? "");
    if (existing()) return;
    actions?.after(editor);
    restoreDrafts(editor);
  }
  one("textarea", existing())?.focus();
}

/**
 * The editor closes only once its text is safe.
 * @param {HTMLElement} editor
 * @param {HTMLTextAreaElement} field
 * @param {boolean} isDiscarded
 */
async function putAside(editor, field, isDiscarded) {
  if (isDiscarded && field.value.trim() && !confirm("Discard what you have written?")) return;
  if (!(await (isDiscarded ? discardDraft(field) : keepDraft(field)))) return;
  if (field.value.trim()) say("The draft is saved.");
  if (around(editor, ".thread")) editor.remove();
  else await goBack("/");
}

/**
 * Shows the text as its site will show it. The server does that from the draft.
 * @param {HTMLElement} editor
 * @param {HTMLTextAreaElement} field
 */
async function preview(editor, field) {
  if (!isOnline()) throw new Error("You are offline, and only the server can make a preview.");
  if (!(await keepDraft(field))) return;
  const { element } = await fetchPane(`${field.form?.getAttribute("action")}?preview=1`);
  const shown = one(".post-preview", element);
  if (!shown) throw new Error(one(".banner", element)?.textContent ?? "");
  one(".post-preview", editor)?.remove();
  editor.append(shown);
  shown.scrollIntoView({ block: "center" });
}

/**
 * @param {HTMLElement} editor
 * @returns {string | null} A quotation of what the user has selected outside the editor.
 */
function selectionInParent(editor) {
  const selection = getSelection();
  if (!selection || editor.contains(selection.anchorNode)) return null;
  const paragraphs = selection
    .toString()
    .split("\n")
    .filter((line) => line.trim());
  return paragraphs.map((line) => `> ${line.trim()}`).join("\n\n") || null;
}

/**
 * Puts a quotation at the caret, as a paragraph of its own.
 * @param {HTMLTextAreaElement} field
 * @param {string} quotation
 */
function quote(field, quotation) {
  const before = field.value.slice(0, field.selectionEnd).trimEnd();
  field.setRangeText(`${before ? "\n\n" : ""}${quotation}\n\n`, before.length, field.selectionEnd, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
  field.focus();
}

/** @param {HTMLElement} within */
function restoreDrafts(within) {
  for (const field of all("textarea", within)) {
    if (field instanceof HTMLTextAreaElement) restoreDraft(field);
  }
}
