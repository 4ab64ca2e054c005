// Telling a sideways swipe from a tap or a scroll.

/**
 * What follows one swipe. Distances are in pixels, and positive to the right.
 * @typedef {object} SwipeFollower
 * @property {(distance: number, isFarEnough: boolean) => void} move
 * @property {(direction: -1 | 0 | 1) => void} end The direction is 0 if the swipe fell short or was interrupted.
 */

/** A finger must move so far before its direction is judged. */
const slack = 12;
const farEnough = 80;
/** A swipe that begins so near the screen's edge is the system's gesture for Back. */
const edge = 20;

/**
 * The elements that can be swiped need `touch-action: pan-y pinch-zoom`, or the browser takes the gesture for itself.
 * @param {(target: Element) => SwipeFollower | null} begin Gives `null` if the touched element cannot be swiped.
 */
export function onSwipe(begin) {
  document.addEventListener("pointerdown", (press) => {
    const isAtEdge = press.clientX < edge || press.clientX > innerWidth - edge;
    if (press.pointerType !== "touch" || !press.isPrimary || isAtEdge || !(press.target instanceof Element)) return;
    track(press, press.target, begin);
  });
}

/**
 * @param {PointerEvent} press
 * @param {Element} target
 * @param {(target: Element) => SwipeFollower | null} begin
 */
function track(press, target, begin) {
  const tracking = new AbortController();
  const options = { signal: tracking.signal };
  /** @type {SwipeFollower | null} */
  let follower = null;
  let distance = 0;

  /** @param {-1 | 0 | 1} direction */
  const finish = (direction) => {
    tracking.abort();
    follower?.end(direction);
  };

  /** @param {PointerEvent} event */
  const move = (event) => {
    if (event.pointerId !== press.pointerId) return finish(0);
    distance = event.clientX - press.clientX;
    if (!follower) {
      const drift = Math.abs(event.clientY - press.clientY);
      if (Math.max(Math.abs(distance), drift) < slack) return;
      follower = Math.abs(distance) > drift ? begin(target) : null;
      if (!follower) return finish(0);
    }
    follower.move(distance, Math.abs(distance) >= farEnough);
  };

  const lift = () => {
    if (Math.abs(distance) < farEnough) finish(0);
    else finish(distance > 0 ? 1 : -1);
  };

  document.addEventListener("pointermove", move, options);
  // Chromium otherwise takes a quick swipe for a fling, and swallows the next tap to stop it.
  document.addEventListener("touchmove", (event) => follower && event.cancelable && event.preventDefault(), {
    ...options,
    passive: false,
  });
  document.addEventListener("pointerup", lift, options);
  document.addEventListener("pointercancel", () => finish(0), options);
}
