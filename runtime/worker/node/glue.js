// The node worker's way to the services of runtime/node/borrowed, and to time zones. The build adds it to the script
// that starts the worker, after `self.assets`.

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

/** What `TZ` names: a zone, UTC for `null`, or the browser's own. @type {Intl.DateTimeFormat | null | undefined} */
let zone;

/** @param {string | undefined} name */
function setTimeZone(name) {
  zone = name === undefined ? undefined : null;
  if (!name || name === 'UTC') return;
  try {
    zone = new Intl.DateTimeFormat('en-US', { timeZone: name.replace(/^:/, ''), timeZoneName: 'longOffset' });
  } catch {
    // As in Node, an unknown zone is UTC.
  }
}

/** The zone's offset from UTC at a time. @param {number} ms */
function secondsEast(ms) {
  const date = new Date(ms);
  if (zone === null || Number.isNaN(date.getTime())) return 0;
  if (!zone) return -date.getTimezoneOffset() * 60;
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):(\d\d)/.exec(zone.format(date)) ?? [];
  return (sign === '-' ? -60 : 60) * (Number(hours) * 60 + Number(minutes));
}

Object.assign(globalThis, { borrow, setTimeZone, secondsEast });
