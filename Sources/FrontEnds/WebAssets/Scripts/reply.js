// Writing a reply under its comment.

import { all, around, one } from "./dom.js";
import { discardDraft, keepDraft, restoreDraft } from "./drafts.js";
import { goBack, onPane } from "./navigation.js";
import { reporting, say } from "./notices.js";
import { fetchPane } from "./server.js";

export function startReplies() {
  onPane("detail", (detail, arrival) => arrival !== "restored" && restoreDrafts(detail));
  document.addEventListener("click", (event) => {
    const link = around(event.target, ".thread a[data-key~=reply]");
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
    reporting(putAside(editor, event.submitter.matches("[name=discard]")));
  });
}

/** @param {HTMLAnchorElement} link */
async function openEditor(link) {
  const actions = around(link, ".actions");
  const existing = () => (actions?.nextElementSibling?.matches(".reply") ? actions.nextElementSibling : null);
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
 * @param {boolean} isDiscarded
 */
async function putAside(editor, isDiscarded) {
  const field = one("textarea", editor);
  if (!(field instanceof HTMLTextAreaElement)) return;
  if (isDiscarded && field.value.trim() && !confirm("Discard what you have written?")) return;
  if (!(await (isDiscarded ? discardDraft(field) : keepDraft(field)))) return;
  if (field.value.trim()) say("The draft is saved.");
  if (around(editor, ".thread")) editor.remove();
  else await goBack("/");
}

/** @param {HTMLElement} within */
function restoreDrafts(within) {
  for (const field of all("textarea", within)) {
    if (field instanceof HTMLTextAreaElement) restoreDraft(field);
  }
}
