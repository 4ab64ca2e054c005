// Between a height on the screen and a place in a text. A place is a share of the characters, so any screen knows it.

import { firstWhere } from "./bisection.js";

/** A picture counts as so many characters, so that a text of nothing but pictures has places too. */
const pictureLength = 40;

export class TextPlaces {
  /** @type {{node: Node, start: number, length: number}[]} */
  #pieces = [];
  #length = 0;

  /** @param {HTMLElement} text */
  constructor(text) {
    const walker = document.createTreeWalker(text, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) => {
      // What can be folded away is left out, so that unfolding it moves no place.
      const isFoldable = node.parentElement?.matches("details") && node.nodeName !== "SUMMARY";
      return isFoldable || node.nodeName === "RP" ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT;
    });
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const length = node instanceof HTMLImageElement ? pictureLength : (node.nodeValue?.trimEnd().length ?? 0);
      if (length > 0) this.#pieces.push({ node, start: this.#length, length });
      this.#length += length;
    }
  }

  /**
   * The first place that is not above a height.
   * @param {number} height In pixels from the top of the screen.
   */
  placeAt(height) {
    const index = firstWhere(this.#length, (candidate) => this.#topOf(candidate) >= height - 1);
    return index / Math.max(this.#length, 1);
  }

  /** @param {number} place */
  heightOf(place) {
    return this.#topOf(Math.min(Math.round(place * this.#length), this.#length - 1));
  }

  /** @param {number} index Of a character in the whole text. */
  #topOf(index) {
    const piece = this.#pieces[firstWhere(this.#pieces.length, (next) => this.#pieces[next].start > index) - 1];
    if (!piece) return 0;
    const offset = index - piece.start;
    if (piece.node instanceof Element) {
      const { top, height } = piece.node.getBoundingClientRect();
      return top + (height * offset) / piece.length;
    }
    // The space at the end of a line has no box, so the range reaches on to what follows.
    const range = new Range();
    range.setStart(piece.node, offset);
    range.setEnd(piece.node, Math.min(offset + 2, piece.length));
    return (range.getClientRects()[0] ?? piece.node.parentElement?.getBoundingClientRect())?.top ?? 0;
  }
}
