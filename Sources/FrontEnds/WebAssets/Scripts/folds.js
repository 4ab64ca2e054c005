// How the folds of a thread have changed, and the fields in which the server is told of that.

/**
 * The server adds this to the folds that it has, which may be of comments that are not loaded.
 * @typedef {object} Folds
 * @property {string | null} [sweep] What was last done to the whole thread: `folded` or `unfolded`.
 * @property {Map<string, boolean>} opened Whether each comment was opened or folded after that, by its key.
 */

/**
 * @param {HTMLElement[]} comments
 * @param {Folds} folds
 */
export function setFolds(comments, { sweep, opened }) {
  for (const comment of comments) {
    const isSwept = sweep === "unfolded" || (sweep === "folded" && comment.matches(".thread > #comments > *"));
    const isOpen = opened.get(comment.dataset.comment ?? "") ?? (isSwept ? sweep === "unfolded" : undefined);
    if (isOpen !== undefined) comment.toggleAttribute("open", isOpen);
  }
}

/** @param {Folds} folds */
export function fieldsOfFolds({ sweep, opened }) {
  const fields = new URLSearchParams(sweep ? { all: sweep } : {});
  for (const [key, isOpen] of opened) fields.append(isOpen ? "unfolded" : "folded", key);
  return fields;
}

/**
 * @param {URLSearchParams} fields
 * @returns {Folds}
 */
export function foldsIn(fields) {
  const opened = new Map();
  for (const key of fields.getAll("folded")) opened.set(key, false);
  for (const key of fields.getAll("unfolded")) opened.set(key, true);
  return { sweep: fields.get("all"), opened };
}
