// Vitest's fake timers: a chunk of their own, since most test files have no use for them.
import { withGlobal } from '@sinonjs/fake-timers';

const RealDate = Date;
const LEFT_REAL = ['nextTick', 'queueMicrotask'];

export class Clock {
  #timers = withGlobal(globalThis);
  /** @type {any} */
  #clock;
  /** False while only `Date` is faked, which `setSystemTime` does on its own. */
  isFake = false;

  /** @param {object} options */
  install(options) {
    const now = Date.now();
    this.uninstall();
    const toFake = /** @type {any} */ (Object.keys(this.#timers.timers).filter((name) => !LEFT_REAL.includes(name)));
    const defaults = { now, toFake, loopLimit: 10_000, shouldClearNativeTimers: true, ignoreMissingTimers: true };
    this.#clock = this.#timers.install({ ...defaults, ...options });
    this.isFake = true;
  }

  uninstall() {
    this.#clock?.uninstall();
    this.#clock = undefined;
    this.isFake = false;
  }

  get fake() {
    if (!this.isFake) throw new Error('Timers are not mocked. Try calling "vi.useFakeTimers()" first.');
    return this.#clock;
  }

  /** @param {string | number | Date} [time] */
  setSystemTime(time = RealDate.now()) {
    this.#clock ??= this.#timers.install({ toFake: ['Date'] });
    this.#clock.setSystemTime(new RealDate(time).getTime());
  }

  get mockedTime() {
    return this.#clock ? new RealDate(this.#clock.now) : null;
  }
}
