// What xtask/src/dist/stacks.rs makes QuickJS's interpreter call when it has gone deep.

/** @typedef {(...values: unknown[]) => unknown} Callable */
/** @type {{ Suspending?: new (call: Function) => unknown, promising(exported: Callable): Callable }} */
const { Suspending, promising } = /** @type {any} */ (WebAssembly);
if (!Suspending) throw new Error('this browser is too old to run it, as it lacks JSPI');

/** @type {Callable | undefined} */
let enter;

export const onNewStack = new Suspending((/** @type {Callable} */ interpreter, /** @type {unknown[]} */ ...values) =>
  (enter ??= promising(interpreter))(...values),
);
