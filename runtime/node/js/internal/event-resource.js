import { AsyncResource } from 'node:async_hooks';
import EventEmitter from 'node:events';

/** An emitter whose listeners run in the asynchronous context in which it was made. */
export class EventEmitterAsyncResource extends EventEmitter {
  /** @param {any} [options] */
  constructor(options) {
    super(options);
    const name = typeof options === 'string' ? options : (options?.name ?? new.target.name);
    this.asyncResource = Object.assign(new AsyncResource(name), { eventEmitter: this });
  }

  get asyncId() {
    return this.asyncResource.asyncId();
  }

  get triggerAsyncId() {
    return this.asyncResource.triggerAsyncId();
  }

  /** @param {any} type @param {any[]} args */
  emit(type, ...args) {
    return this.asyncResource.runInAsyncScope(() => super.emit(type, ...args));
  }

  emitDestroy() {
    this.asyncResource.emitDestroy();
  }
}
