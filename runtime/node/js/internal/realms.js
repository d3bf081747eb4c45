// The contexts that `vm` has made, for what has to be set up in each of them.

/** @typedef {typeof globalThis} Realm */

/** @type {WeakRef<Realm>[]} */
const realms = [new WeakRef(globalThis)];
/** @type {((realm: Realm) => void)[]} */
const steps = [];

/** @param {Realm} realm */
export function addRealm(realm) {
  realms.push(new WeakRef(realm));
  for (const step of steps) step(realm);
}

/** Runs `step` in every context, now and to come. @param {(realm: Realm) => void} step */
export function inEveryRealm(step) {
  steps.push(step);
  for (const reference of realms) {
    const realm = reference.deref();
    if (realm) step(realm);
  }
}
