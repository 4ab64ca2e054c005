// Searching what is in order while measuring only a little of it.

/**
 * The first number below `count` that passes, found by bisection, or else `count`.
 * @param {number} count
 * @param {(index: number) => boolean} passes
 */
export function firstWhere(count, passes) {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
