// What `process` says of time and memory.
import host from '#host';
import { invalidType } from '../internal/errors.js';

const nanoseconds = () => Math.round(host.now() * 1e6);

/** @param {[number, number]} [since] */
export function hrtime(since) {
  if (since !== undefined && !Array.isArray(since)) throw invalidType('time', 'Array', since);
  const elapsed = nanoseconds() - (since ? since[0] * 1e9 + since[1] : 0);
  const seconds = Math.floor(elapsed / 1e9);
  return [seconds, elapsed - seconds * 1e9];
}
hrtime.bigint = () => BigInt(nanoseconds());

function memoryUsage() {
  const used = host.usedBytes();
  return { rss: used, heapTotal: used, heapUsed: used, external: 0, arrayBuffers: 0 };
}
memoryUsage.rss = () => host.usedBytes();

/** A worker cannot tell how long it has computed, so this counts time on the clock. @param {NodeJS.CpuUsage} [since] */
const cpuUsage = (since) => ({ user: Math.round(host.now() * 1000) - (since?.user ?? 0), system: 0 });

export const measures = {
  memoryUsage,
  cpuUsage,
  uptime: () => host.now() / 1000,
  constrainedMemory: () => 0,
  resourceUsage: () => ({
    userCPUTime: cpuUsage().user,
    systemCPUTime: 0,
    maxRSS: Math.round(host.usedBytes() / 1024),
  }),
};
