// Helpers for the modules that need a socket or a thread: they load, and fail where one would be opened.
import { unsupported } from '../internal/errors.js';

/**
 * A class that old packages can extend with `Parent.call(this)`, and call without `new`.
 * @param {string} name @param {Function} Parent @param {(this: any, ...args: any[]) => void} initialize
 * @param {Record<string, unknown> & ThisType<any>} [members] @returns {any}
 */
export function oldStyleClass(name, Parent, initialize, members = {}) {
  /** @this {unknown} @param {unknown[]} args @returns {unknown} */
  function Class(...args) {
    return this instanceof Class ? initialize.apply(this, args) : Reflect.construct(Class, args);
  }
  Object.defineProperties(
    Object.setPrototypeOf(Class.prototype, Parent.prototype),
    Object.getOwnPropertyDescriptors(members),
  );
  return Object.defineProperty(Object.setPrototypeOf(Class, Parent), 'name', { value: name });
}

export const NO_SERVER =
  'A tab cannot listen on a port. Call the request handler directly, or run this outside Deskhand.';
export const NO_SOCKET = 'A tab cannot open a socket. Use fetch or https.request, or run this outside Deskhand.';

/** Functions, which also serve as classes, that say why they cannot work. @param {string} owner @param {string} names @param {string} advice */
export const refusing = (owner, names, advice) =>
  Object.fromEntries(
    names.split(/\s+/).map((name) => [
      name,
      function () {
        throw unsupported(`${owner}.${name}`, advice);
      },
    ]),
  );

/** Methods that tune a connection, and so have nothing to do while there is none. @param {string} names */
export const tuning = (names) =>
  Object.fromEntries(
    names.split(' ').map((name) => [
      name,
      /** @this {unknown} */ function () {
        return this;
      },
    ]),
  );
