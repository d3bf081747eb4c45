/** A binary heap that gives its least item first. @template T */
export class Heap {
  /** @type {T[]} */
  #items = [];
  #compare;

  /** @param {(a: T, b: T) => number} compare */
  constructor(compare) {
    this.#compare = compare;
  }

  get size() {
    return this.#items.length;
  }

  peek() {
    return this.#items[0];
  }

  /** @param {T} item */
  push(item) {
    const items = this.#items;
    let at = items.length;
    for (let parent; at > 0 && this.#compare(item, items[(parent = (at - 1) >> 1)]) < 0; at = parent) {
      items[at] = items[parent];
    }
    items[at] = item;
  }

  pop() {
    const items = this.#items;
    const last = /** @type {T} */ (items.pop());
    if (!items.length) return;
    let at = 0;
    for (let child = 1; child < items.length; at = child, child = 2 * at + 1) {
      if (child + 1 < items.length && this.#compare(items[child + 1], items[child]) < 0) child++;
      if (this.#compare(last, items[child]) <= 0) break;
      items[at] = items[child];
    }
    items[at] = last;
  }

  /** @param {(item: T) => boolean} isKept */
  retain(isKept) {
    this.#items = this.#items.filter(isKept).sort(this.#compare);
  }
}
