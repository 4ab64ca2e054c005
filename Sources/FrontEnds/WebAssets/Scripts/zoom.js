// Zooming and panning a picture that fills a frame: by tap, drag, pinch and wheel.

/** @typedef {{x: number, y: number}} Point In pixels from the middle of the frame. */

const tapScale = 2.5;
const largestScale = 10;
/** A pointer that moves further than so many pixels is not tapping. */
const slack = 8;

export class Zoom {
  #scale = 1;
  /** @type {Point} */
  #offset = { x: 0, y: 0 };
  /** @type {Map<number, Point>} */
  #pointers = new Map();
  #travel = 0;

  /**
   * @param {HTMLElement} frame
   * @param {HTMLImageElement} picture It is fitted to the frame by the style sheet.
   */
  constructor(frame, picture) {
    this.frame = frame;
    this.picture = picture;
    frame.addEventListener("pointerdown", (event) => this.#press(event));
    frame.addEventListener("pointermove", (event) => this.#move(event));
    frame.addEventListener("pointerup", (event) => this.#lift(event));
    frame.addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    frame.addEventListener("wheel", (event) => this.#turnWheel(event), { passive: false });
    // Chromium otherwise takes a quick drag for a fling, and swallows the next tap to stop it.
    frame.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
    new ResizeObserver(() => this.panBy(0, 0)).observe(frame);
  }

  /**
   * Zooms in far enough to fill the frame, as a long strip needs, or back out.
   * @param {Point} [point] What stays where it is.
   */
  toggle(point) {
    const { width, height } = this.#fittedSize();
    const filling = Math.max(this.frame.clientWidth / width, this.frame.clientHeight / height);
    const readable = Math.min(filling, this.picture.naturalWidth / width);
    this.zoomBy(this.#scale > 1 ? 0 : Math.max(tapScale, readable), point);
  }

  /**
   * @param {number} factor
   * @param {Point} point What stays where it is.
   */
  zoomBy(factor, point = { x: 0, y: 0 }) {
    const scale = Math.max(1, Math.min(this.#scale * factor, largestScale));
    const growth = scale / this.#scale - 1;
    this.#scale = scale;
    this.panBy((this.#offset.x - point.x) * growth, (this.#offset.y - point.y) * growth);
  }

  /**
   * Moves the picture, but no further than brings its edge to the frame's.
   * @param {number} right
   * @param {number} down
   */
  panBy(right, down) {
    const { width, height } = this.#fittedSize();
    this.#offset = {
      x: within(this.#offset.x + right, (width * this.#scale - this.frame.clientWidth) / 2),
      y: within(this.#offset.y + down, (height * this.#scale - this.frame.clientHeight) / 2),
    };
    this.picture.style.transform = `translate(${this.#offset.x}px, ${this.#offset.y}px) scale(${this.#scale})`;
    this.frame.classList.toggle("zoomed-in", this.#scale > 1);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0) return;
    this.#travel = this.#pointers.size === 0 ? 0 : Number.POSITIVE_INFINITY;
    this.#pointers.set(event.pointerId, this.#pointOf(event));
    this.frame.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const from = this.#pointers.get(event.pointerId);
    if (!from) return;
    const to = this.#pointOf(event);
    const other = [...this.#pointers.values()].find((point) => point !== from);
    this.#pointers.set(event.pointerId, to);
    this.#travel += distance(from, to);
    if (!other) return this.panBy(to.x - from.x, to.y - from.y);
    this.zoomBy(distance(to, other) / Math.max(distance(from, other), 1), midpoint(from, other));
    this.panBy((to.x - from.x) / 2, (to.y - from.y) / 2);
  }

  /** @param {PointerEvent} event */
  #lift(event) {
    if (this.#pointers.delete(event.pointerId) && this.#travel < slack) this.toggle(this.#pointOf(event));
  }

  /** @param {WheelEvent} event */
  #turnWheel(event) {
    event.preventDefault();
    // A browser reports a pinch on a touchpad as the wheel with Ctrl.
    if (event.ctrlKey || this.#scale === 1) this.zoomBy(Math.exp(-event.deltaY / 200), this.#pointOf(event));
    else this.panBy(-event.deltaX, -event.deltaY);
  }

  #fittedSize() {
    return { width: this.picture.clientWidth || 1, height: this.picture.clientHeight || 1 };
  }

  /** @param {MouseEvent} event */
  #pointOf(event) {
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    return { x: event.clientX - left - width / 2, y: event.clientY - top - height / 2 };
  }
}

/**
 * @param {number} value
 * @param {number} limit On either side of 0.
 */
function within(value, limit) {
  return limit > 0 ? Math.max(-limit, Math.min(value, limit)) : 0;
}

/** @type {(first: Point, second: Point) => number} */
const distance = (first, second) => Math.hypot(first.x - second.x, first.y - second.y);

/** @type {(first: Point, second: Point) => Point} */
const midpoint = (first, second) => ({ x: (first.x + second.x) / 2, y: (first.y + second.y) / 2 });
