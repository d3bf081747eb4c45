import host from '#host';

class Histogram {
  /** How often each value came. @type {Map<number, number>} */
  #counts = new Map();
  /** @type {number | undefined} */
  #lastDelta;

  /** @param {(value: number) => number} term */
  #sum(term) { return [...this.#counts].reduce((sum, [value, count]) => sum + term(value) * count, 0); }

  get count() { return this.#sum(() => 1); }
  get min() { return this.#counts.size ? this.percentile(0) : 2 ** 63; }
  get max() { return this.percentile(100); }
  get mean() { return this.#sum((value) => value) / this.count; }

  get stddev() {
    const { mean, count } = this;
    return Math.sqrt(this.#sum((value) => (value - mean) ** 2) / count);
  }

  /** @param {number} percent */
  percentile(percent) {
    let wanted = Math.round((percent / 100) * this.count);
    return [...this.#counts].sort(([a], [b]) => a - b).find(([, count]) => (wanted -= count) <= 0)?.[0] ?? 0;
  }

  /** @param {number | bigint} value */
  record(value) { this.#counts.set(Number(value), (this.#counts.get(Number(value)) ?? 0) + 1); }

  recordDelta() {
    const now = Math.round(host.now() * 1e6);
    if (this.#lastDelta !== undefined) this.record(now - this.#lastDelta);
    this.#lastDelta = now;
  }

  reset() { this.#counts.clear(); }
}

export const createHistogram = () => new Histogram();
