// English order for printable ASCII, which spares most sorts a call outside for every comparison.

const ORDER = ' _-,;:!?.\'"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz';
const RANKS = Uint8Array.from({ length: 127 }, (_, code) => ORDER.indexOf(String.fromCharCode(code).toLowerCase()) + 1);

/** `undefined` if another character could decide it. @param {string} a @param {string} b */
export function compareAscii(a, b) {
  let byCase = 0;
  for (let at = 0; at < a.length || at < b.length; at++) {
    const left = at < a.length ? RANKS[a.charCodeAt(at)] : -1;
    const right = at < b.length ? RANKS[b.charCodeAt(at)] : -1;
    if (!left || !right) return undefined;
    if (left !== right) return left < right ? -1 : 1;
    if (!byCase && a[at] !== b[at]) byCase = a[at] > b[at] ? -1 : 1;
  }
  return byCase;
}
