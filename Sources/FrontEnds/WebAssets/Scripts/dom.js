// Finding things in the page, with their types checked.

/**
 * @param {string} selector
 * @param {ParentNode | null} [within]
 * @returns {HTMLElement | null}
 */
export function one(selector, within = document) {
  return within?.querySelector(selector) ?? null;
}

/**
 * @param {string} selector
 * @param {ParentNode | null} [within]
 * @returns {HTMLElement[]}
 */
export function all(selector, within = document) {
  const found = [...(within?.querySelectorAll(selector) ?? [])];
  return found.filter((element) => element instanceof HTMLElement).map(asHTML);
}

/**
 * The nearest element that matches, from where an event happened.
 * @param {EventTarget | null} target
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function around(target, selector) {
  return target instanceof Element ? target.closest(selector) : null;
}

/**
 * @param {"places" | "list" | "detail"} name
 * @returns {HTMLElement}
 */
export function pane(name) {
  const element = document.getElementById(name);
  if (!element) throw new Error(`The page has no ${name} pane.`);
  return element;
}

/**
 * What scrolls a pane: itself on a wide screen, and the whole page on a phone.
 * @param {HTMLElement} element
 * @returns {HTMLElement}
 */
export function scrollerOf(element) {
  return getComputedStyle(element).overflowY === "auto" ? element : document.documentElement;
}

/**
 * The height at which a pane's content comes into sight: under its bar, where that is at the top.
 * @param {HTMLElement} element
 */
export function topEdgeOf(element) {
  const bar = one(".bar", element)?.getBoundingClientRect();
  return bar && bar.top < innerHeight / 2 ? bar.bottom : 0;
}

/** @param {HTMLElement} element */
export function isShown(element) {
  // A hidden pane may keep its layout, and then has no height.
  return element.checkVisibility() && element.offsetHeight > 0;
}

/**
 * Calls the listener when lines may break differently: the window's width, the text size or the row style has changed.
 * @param {() => void} listener
 */
export function onRewrap(listener) {
  new MutationObserver(listener).observe(document.documentElement, { attributeFilter: ["data-size", "data-rows"] });
  // The keyboard and the browser's own bars change only the height, and zooming changes only `innerWidth`.
  let width = document.documentElement.clientWidth;
  addEventListener("resize", () => {
    if (document.documentElement.clientWidth === width) return;
    width = document.documentElement.clientWidth;
    listener();
  });
}

/**
 * Runs work once the next frame has been painted, so that what a tap shows does not wait for it.
 * @param {() => void} work
 */
export function afterPaint(work) {
  requestAnimationFrame(() => setTimeout(work));
}

/**
 * The first element of markup that our own server wrote.
 * @param {string} markup
 * @returns {HTMLElement | null}
 */
export function parse(markup) {
  const template = document.createElement("template");
  template.innerHTML = markup;
  const first = template.content.firstElementChild;
  return first instanceof HTMLElement ? document.adoptNode(first) : null;
}

/**
 * Runs work once things have been quiet for a while, or at once when the page is being left.
 * @param {number} milliseconds
 */
export function postponer(milliseconds) {
  let timer = 0;
  /** @type {(() => void) | null} */
  let waiting = null;
  const flush = () => {
    clearTimeout(timer);
    const work = waiting;
    waiting = null;
    work?.();
  };
  document.addEventListener("visibilitychange", flush);
  return {
    flush,
    /** @param {() => void} work */
    postpone(work) {
      clearTimeout(timer);
      waiting = work;
      timer = setTimeout(flush, milliseconds);
    },
  };
}

/** @param {Element} element */
function asHTML(element) {
  return /** @type {HTMLElement} */ (element);
}
