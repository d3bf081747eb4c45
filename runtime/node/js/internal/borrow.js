import host from '#host';

/** Calls a service of `runtime/node/borrowed`, and waits for it. @param {string} service @param {unknown} value */
export function borrow(service, value) {
  const { json } = host.call('borrow', service, JSON.stringify(value ?? null));
  return json ? JSON.parse(json) : undefined;
}
