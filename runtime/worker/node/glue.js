// The node worker's way to the services of runtime/node/borrowed. The build adds it to the script that starts the
// worker, after `self.assets`.

/**
 * @param {string} service
 * @param {string} json
 * @param {Uint8Array} bytes
 * @returns {Promise<[json: string, bytes: Uint8Array]>}
 */
async function borrow(service, json, bytes) {
  const address = Reflect.get(globalThis, 'assets')[`borrowed/${service}`];
  if (!address) throw new Error(`There is no service named ${service}`);
  const module = await import(address).catch(() => {
    throw new Error(`The ${service} service could not be loaded. Check the connection, or reload Deskhand`);
  });
  const result = await module.default(JSON.parse(json), bytes);
  return [JSON.stringify(result.value) ?? 'null', result.bytes ?? new Uint8Array()];
}

Object.assign(globalThis, { borrow });
