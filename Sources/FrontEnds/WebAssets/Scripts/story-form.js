// The form for a new story: counting its title, and keeping what is typed until the server has it.

import { around, one } from "./dom.js";
import { onPane } from "./navigation.js";

const storageKey = "story-form";
const formSelector = "form[action='/submit/draft']";

export function startStoryForm() {
  onPane("detail", restore);
  document.addEventListener("input", ({ target }) => {
    const form = around(target, formSelector);
    if (!(form instanceof HTMLFormElement)) return;
    const values = fieldsOf(form).map((field) => field.value);
    localStorage.setItem(storageKey, JSON.stringify({ origin: originOf(form), values }));
    if (target instanceof HTMLInputElement && target.dataset.limit) countCharacters(target);
  });
}

/**
 * Puts back what was typed, if the form starts from the same draft as it did then.
 * @param {HTMLElement} detail
 */
function restore(detail) {
  // A story is reviewed only once the server has it.
  if (one("form[action='/submit']", detail)) localStorage.removeItem(storageKey);
  const form = one(formSelector, detail);
  /** @type {{origin: string, values: string[]} | null} */
  const typed = JSON.parse(localStorage.getItem(storageKey) ?? "null");
  if (!(form instanceof HTMLFormElement) || !typed) return;
  const fields = fieldsOf(form);
  const isSaved = fields.every((field, index) => field.defaultValue.trim() === typed.values[index].trim());
  if (isSaved) localStorage.removeItem(storageKey);
  if (typed.origin !== originOf(form)) return;
  for (const [index, field] of fields.entries()) {
    field.value = typed.values[index];
    if (field instanceof HTMLInputElement && field.dataset.limit) countCharacters(field);
  }
}

/**
 * @param {HTMLFormElement} form
 * @returns {(HTMLInputElement | HTMLTextAreaElement)[]}
 */
function fieldsOf(form) {
  const fields = [...form.elements].flatMap((field) =>
    field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement ? [field] : [],
  );
  return fields.filter((field) => field.type !== "hidden");
}

/**
 * @param {HTMLFormElement} form
 * @returns {string} What the server filled the form with.
 */
function originOf(form) {
  return JSON.stringify(fieldsOf(form).map((field) => field.defaultValue));
}

/** @param {HTMLInputElement} field A story's title. */
function countCharacters(field) {
  const length = [...field.value.trim()].length;
  const limit = Number(field.dataset.limit);
  field.setAttribute("aria-invalid", String(length > limit));
  field.nextElementSibling?.replaceChildren(`${length} of ${limit} characters`);
}
