// A small map in the browser's storage, which drops its oldest values when it is full.

/** @template Value */
export class RecentValues {
  /**
   * @param {string} storageKey
   * @param {number} limit How many values are kept.
   */
  constructor(storageKey, limit) {
    this.storageKey = storageKey;
    this.limit = limit;
  }

  /** @param {string} key */
  get(key) {
    return this.#read().get(key);
  }

  /**
   * @param {string} key
   * @param {Value | null} value `null` removes the key.
   */
  set(key, value) {
    const values = this.#read();
    values.delete(key);
    if (value !== null) values.set(key, value);
    localStorage.setItem(this.storageKey, JSON.stringify([...values].slice(-this.limit)));
  }

  /** @returns {Map<string, Value>} The oldest first. */
  #read() {
    return new Map(JSON.parse(localStorage.getItem(this.storageKey) ?? "[]"));
  }
}
