import readline from 'node:readline';
import * as terminal from '../../internal/terminal.js';

/** @type {any} */
const CallbackInterface = readline.Interface;
const ask = CallbackInterface.prototype.question[Symbol.for('nodejs.util.promisify.custom')];

class Interface extends CallbackInterface {
  /** @param {string} query @param {object} [options] */
  question(query, options) {
    return ask.call(this, query, options);
  }
}

/** Gathers movements of the cursor, to send them together. */
class Readline {
  #stream;
  #commitsAtOnce;
  #gathered = '';

  /** @param {NodeJS.WritableStream} stream @param {{ autoCommit?: boolean }} [options] */
  constructor(stream, options) {
    this.#stream = stream;
    this.#commitsAtOnce = options?.autoCommit;
  }

  static {
    for (const name of /** @type {const} */ (['cursorTo', 'moveCursor', 'clearLine', 'clearScreenDown'])) {
      /** @type {any} */ (this.prototype)[name] = /** @this {Readline} @param {number[]} args */ function (...args) {
        Reflect.apply(terminal[name], undefined, [
          { write: (/** @type {string} */ text) => (this.#gathered += text) },
          ...args,
        ]);
        if (this.#commitsAtOnce) process.nextTick(() => this.commit());
        return this;
      };
    }
  }

  commit() {
    const text = this.#gathered;
    this.rollback();
    return new Promise((resolve) => this.#stream.write(text, resolve));
  }

  rollback() {
    this.#gathered = '';
    return this;
  }
}

export default {
  Interface,
  Readline,
  /** @param {unknown[]} args */
  createInterface: (...args) => Reflect.construct(Interface, args),
};
