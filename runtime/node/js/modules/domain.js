import { AsyncLocalStorage } from 'node:async_hooks';
import EventEmitter from 'node:events';
import { parts } from '../internal/loop.js';

/** The domain of the code now running, which its callbacks inherit. @type {AsyncLocalStorage<Domain | undefined>} */
const active = new AsyncLocalStorage();

class Domain extends EventEmitter {
  /** @type {EventEmitter[]} */
  members = [];
  /** @type {Domain | undefined} */
  #outer;
  #onMemberError = (/** @type {unknown} */ error) => this.emit('error', error);

  enter() {
    if (active.getStore() !== this) this.#outer = active.getStore();
    active.enterWith(this);
  }

  exit() {
    if (active.getStore() === this) active.enterWith(this.#outer);
  }

  /** @param {Function} task @param {unknown[]} args */
  run(task, ...args) { return this.bind(task).apply(this, args); }

  /** An error leaves the domain entered, so that it is the one to hear of it. @param {Function} task */
  bind(task) {
    const domain = this;
    return /** @this {unknown} @param {unknown[]} args */ function (...args) {
      domain.enter();
      const result = task.apply(this, args);
      domain.exit();
      return result;
    };
  }

  /** @param {Function} task */
  intercept(task) {
    return (/** @type {unknown} */ error, /** @type {unknown[]} */ ...args) =>
      (error instanceof Error ? this.emit('error', error) : this.run(task, ...args));
  }

  /** @param {EventEmitter} emitter */
  add(emitter) { this.members.push(emitter.on('error', this.#onMemberError)); }

  /** @param {EventEmitter} emitter */
  remove(emitter) {
    emitter.off('error', this.#onMemberError);
    this.members = this.members.filter((member) => member !== emitter);
  }
}

const { onUncaught } = parts;
parts.onUncaught = (error) => {
  const domain = active.getStore();
  if (!domain?.listenerCount('error')) return onUncaught(error);
  domain.exit();
  try {
    domain.emit('error', error);
  } catch (failure) {
    parts.onUncaught(failure);
  }
};

const create = () => new Domain();

export default { Domain, create, createDomain: create, get active() { return active.getStore() ?? null; } };
