import { SYSTEM_ERRORS } from './system-errors.js';

/** In the order of their numbers on Linux. */
const SIGNALS =
  `HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU
  URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS`.split(/\s+/);

/** @type {Record<string, number>} */
export const signals = Object.assign(
  Object.create(null),
  Object.fromEntries(SIGNALS.map((name, at) => [`SIG${name}`, at + 1])),
  {
    SIGIOT: 6,
    SIGPOLL: 29,
  },
);

export const errno = Object.fromEntries(Object.entries(SYSTEM_ERRORS).map(([code, [number]]) => [code, number]));

export const priority = {
  PRIORITY_LOW: 19,
  PRIORITY_BELOW_NORMAL: 10,
  PRIORITY_NORMAL: 0,
  PRIORITY_ABOVE_NORMAL: -7,
  PRIORITY_HIGH: -14,
  PRIORITY_HIGHEST: -20,
};
