// Reopening a text where it was left, and holding that place while pictures load or the screen turns.

import { serverTime } from "./connection.js";
import { isShown, one, postponer, scrollerOf, topEdgeOf } from "./dom.js";
import { onLeaving, onPane } from "./navigation.js";
import { RecentValues } from "./recent-values.js";
import { post } from "./server.js";
import { TextPlaces } from "./textplace.js";

/** @typedef {{side: string, fraction: number, time: number}} Progress As `ReadingProgress` in the library. */

/** @type {RecentValues<Progress>} By ref. */
const remembered = new RecentValues("progress", 100);

/** A text is long if it fills so many screens. Scrolling a shorter one does not replace the progress in another. */
const fewestScreens = 1.5;
/** In pixels. */
const tolerance = 2;

const keeping = postponer(1000);

/** @type {OpenText | null} */
let open = null;

export function startProgress() {
  onPane("detail", (detail, arrival) => {
    open?.close();
    const text = one("article > .text[data-progress]", detail);
    open = text && !detail.matches(".preview") ? new OpenText(detail, text) : null;
    if (arrival === "new" && !location.hash) open?.resume(detail);
    else open?.measure();
  });
  onLeaving(keeping.flush);
  addEventListener("pagehide", keeping.flush);
  document.addEventListener("scroll", () => open?.noteScroll(), { capture: true, passive: true });
  // A stored pane was on show, and this is the server's present one.
  document.addEventListener("freshpane", (event) => {
    if (event instanceof CustomEvent && !open?.hasUserScrolled) open?.resume(event.detail);
  });
}

/** Whether the open text has been put at a place below its top. */
export function hasResumed() {
  return Boolean(open?.held);
}

class OpenText {
  /** @type {{place: number, gap: number} | null} The first line in sight, and its distance below the top edge. */
  held = null;
  hasUserScrolled = false;
  #observer = new ResizeObserver(() => this.#hold());
  /** @type {TextPlaces | undefined} */
  #knownPlaces;
  #width = 0;
  #scrollTop = 0;

  /**
   * @param {HTMLElement} detail
   * @param {HTMLElement} text
   */
  constructor(detail, text) {
    this.detail = detail;
    this.text = text;
    this.ref = detail.dataset.ref ?? "";
    this.side = progressIn(detail)?.side ?? "";
    this.#observer.observe(text);
  }

  close() {
    this.#observer.disconnect();
  }

  /** @param {HTMLElement} source The pane whose progress is used, unless this browser has a later one. */
  resume(source) {
    const served = progressIn(source);
    if (source.dataset.ref !== this.ref || served?.side !== this.side) return;
    const own = remembered.get(this.ref);
    const isOwnLater = own && own.time > served.time;
    const { fraction } = isOwnLater && own.side === this.side ? own : served;
    if (own && !isOwnLater) remembered.set(this.ref, null);
    if (this.held && fraction === 0) scrollerOf(this.detail).scrollTop = 0;
    this.held = fraction > 0 ? { place: fraction, gap: 0 } : null;
    if (this.held) this.#hold();
  }

  /** Takes the present scroll position for the place. */
  measure() {
    const edge = topEdgeOf(this.detail);
    const place = this.text.getBoundingClientRect().top < edge ? this.#places().placeAt(edge) : 0;
    this.held = place > 0 ? { place, gap: this.#places().heightOf(place) - edge } : null;
    this.#noteLayout();
  }

  noteScroll() {
    // The browser also scrolls by itself, when the text's width changes or something above it grows.
    const isStill = scrollerOf(this.detail).scrollTop === this.#scrollTop;
    if (!isShown(this.text) || isStill || this.text.clientWidth !== this.#width) return;
    if (this.held && Math.abs(this.#drift()) <= tolerance) return;
    this.hasUserScrolled = true;
    this.measure();
    const { height, bottom } = this.text.getBoundingClientRect();
    if (height < fewestScreens * innerHeight) return;
    const isFinished = bottom <= innerHeight;
    const progress = { side: this.side, fraction: isFinished ? 0 : (this.held?.place ?? 0), time: serverTime() };
    keeping.postpone(() => keep(this.ref, progress));
  }

  #hold() {
    if (!isShown(this.text)) return;
    const drift = this.#drift();
    if (Math.abs(drift) > tolerance) scrollerOf(this.detail).scrollTop += drift;
    this.#noteLayout();
  }

  /** How far the held line is below where it belongs. */
  #drift() {
    return this.held ? this.#places().heightOf(this.held.place) - topEdgeOf(this.detail) - this.held.gap : 0;
  }

  #noteLayout() {
    this.#width = this.text.clientWidth;
    this.#scrollTop = scrollerOf(this.detail).scrollTop;
    const { top, height } = this.text.getBoundingClientRect();
    const share = height < fewestScreens * innerHeight ? 0 : -top / (height - innerHeight);
    one(".item-bar", this.detail)?.style.setProperty("--read", String(Math.max(0, Math.min(share, 1))));
  }

  #places() {
    this.#knownPlaces ??= new TextPlaces(this.text);
    return this.#knownPlaces;
  }
}

/**
 * @param {HTMLElement} detail
 * @returns {Progress | null}
 */
function progressIn(detail) {
  return JSON.parse(one("article > .text", detail)?.dataset.progress ?? "null");
}

/**
 * @param {string} ref
 * @param {Progress} progress
 */
function keep(ref, progress) {
  remembered.set(ref, progress);
  const fields = new URLSearchParams({ side: progress.side, fraction: String(progress.fraction) });
  // The browser has the place, so a failure is not worth interrupting the reading for.
  post(`/item/${ref}/progress`, fields).catch(() => {});
}
