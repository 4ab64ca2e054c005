// One picture on the whole screen. It is a step of the browser's history, so that Back closes it.

import { all, around, one, pane } from "./dom.js";
import { iconButton, make } from "./elements.js";
import { Zoom } from "./zoom.js";

/** In pixels. A picture that is shown no larger is an icon or an emoji. */
const largestIcon = 48;
const panStep = 80;
const zoomStep = 1.5;
const pictureFile = /\.(avif|gif|jpe?g|png|svg|webp)($|[?#])/i;

/** Marks the viewer's step in the history. A step from before a reload has another mark, and is an ordinary step. */
const mark = Math.random();
let isOnOwnStep = false;

export function startViewer() {
  document.addEventListener("click", (event) => {
    const picture = around(event.target, "#detail .text img");
    // A link to a larger copy is what the viewer stands in for. Any other link is followed.
    const link = around(picture, "a")?.getAttribute("href");
    if (!isViewable(picture) || (link && !pictureFile.test(link)) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    view(picture, link);
  });
  addEventListener("popstate", followHistory);
}

/** @param {PopStateEvent} event */
function followHistory(event) {
  const wasOnOwnStep = isOnOwnStep;
  isOnOwnStep = event.state?.viewer === mark;
  if (!wasOnOwnStep && !isOnOwnStep) return;
  one("#viewer")?.remove();
  if (isOnOwnStep) history.back();
}

/** Opens the first picture that is in sight or below. */
export function viewPicture() {
  const pictures = all(".text img", pane("detail")).filter(isViewable);
  const picture = pictures.find((each) => each.getBoundingClientRect().bottom > 0);
  if (picture) view(picture);
}

/**
 * @param {HTMLElement | null} picture
 * @returns {picture is HTMLImageElement}
 */
function isViewable(picture) {
  if (!(picture instanceof HTMLImageElement) || picture.matches(".missing")) return false;
  // A picture in a room may be shown far smaller than it is.
  const isFitted = picture.matches(".room > :not([width])");
  const sides = isFitted ? [picture.naturalWidth, picture.naturalHeight] : [picture.width, picture.height];
  return Math.max(...sides) > largestIcon;
}

/**
 * @param {HTMLImageElement} original
 * @param {string | null} [link] Where the picture leads.
 */
function view(original, link) {
  const picture = make("img", { src: original.src, alt: original.alt, draggable: false });
  const frame = make("div", { className: "frame" }, picture);
  const zoom = new Zoom(frame, picture);
  const ratio = original.naturalWidth / original.naturalHeight || original.width / original.height;
  picture.style.setProperty("--ratio", String(ratio));
  const viewer = make("dialog", { id: "viewer" }, frame);
  const close = iconButton("Close the picture", "i i-close", () => viewer.close());
  close.autofocus = true;
  const larger = link ? [make("a", { className: "button", href: link, target: "_blank", text: "Original" })] : [];
  const zoomButton = iconButton("Zoom", "i i-search", () => zoom.toggle());
  viewer.append(make("div", { className: "buttons" }, ...larger, zoomButton, close));
  const next = (around(original, ".room") ?? original).nextElementSibling;
  const titleText = next?.matches(".hover-text") && next.textContent;
  if (titleText) viewer.append(make("p", { textContent: titleText, dir: "auto", tabIndex: 0 }));
  viewer.setAttribute("aria-label", "Picture");
  viewer.addEventListener("keydown", (event) => press(event, viewer, zoom));
  viewer.addEventListener("close", () => isOnOwnStep && viewer.isConnected && history.back());
  document.body.append(viewer);
  viewer.showModal();
  history.pushState({ ...history.state, viewer: mark }, "");
  isOnOwnStep = true;
}

/**
 * @param {KeyboardEvent} event
 * @param {HTMLDialogElement} viewer
 * @param {Zoom} zoom
 */
function press(event, viewer, zoom) {
  // The reader's keys must not act on the page underneath.
  event.stopPropagation();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const action = JSON.parse(document.body.dataset.keys ?? "{}")[event.key];
  if (action === "picture" || action === "back") return viewer.close();
  /** @type {Record<string, () => void>} */
  const moves = {
    "+": () => zoom.zoomBy(zoomStep),
    "-": () => zoom.zoomBy(1 / zoomStep),
    ArrowLeft: () => zoom.panBy(panStep, 0),
    ArrowRight: () => zoom.panBy(-panStep, 0),
    ArrowUp: () => zoom.panBy(0, panStep),
    ArrowDown: () => zoom.panBy(0, -panStep),
  };
  moves[event.key]?.();
}
