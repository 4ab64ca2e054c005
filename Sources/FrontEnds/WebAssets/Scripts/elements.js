// Making the few controls that exist only with the script.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {Node[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {string} look The classes that give it an icon.
 * @param {() => unknown} onclick
 */
export function iconButton(label, look, onclick) {
  const button = make("button", { className: `button icon ${look}`, onclick });
  nameButton(button, label);
  return button;
}

/**
 * @param {HTMLElement} button
 * @param {string} label
 */
export function nameButton(button, label) {
  button.title = label;
  button.setAttribute("aria-label", label);
}
