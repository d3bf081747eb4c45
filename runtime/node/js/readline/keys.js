// Turning what a terminal sends into `keypress` events.
import { StringDecoder } from 'node:string_decoder';

/** @typedef {{ sequence?: string, name?: string, ctrl?: boolean, meta?: boolean, shift?: boolean }} Key */

// eslint-disable-next-line no-control-regex
const KEY = /\x1b[[O](\d*)(?:;(\d+))?([~A-Za-z])|\x1b?[^]/gu;

/** @type {Record<string, string>} */
const NAMES = {
  '\r': 'return',
  '\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
  '\x1b': 'escape',
  ' ': 'space',
};
/** @type {Record<string, string>} */
const SEQUENCES = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  F: 'end',
  H: 'home',
  Z: 'tab',
  1: 'home',
  2: 'insert',
  3: 'delete',
  4: 'end',
  5: 'pageup',
  6: 'pagedown',
};

/** @param {RegExpExecArray} match @returns {Key} */
function keyOf([sequence, number, modifier, letter]) {
  if (letter) {
    const bits = Number(modifier ?? 1) - 1;
    const name = SEQUENCES[letter === '~' ? number : letter];
    return {
      sequence,
      name,
      ctrl: Boolean(bits & 4),
      meta: Boolean(bits & 10),
      shift: Boolean(bits & 1) || letter === 'Z',
    };
  }
  const meta = sequence[0] === '\x1b';
  const character = meta && sequence.length > 1 ? sequence.slice(1) : sequence;
  const ctrl = !(character in NAMES) && character <= '\x1a';
  const plain = ctrl
    ? String.fromCharCode(character.charCodeAt(0) + 96)
    : /^[a-z\d]$/i.exec(character)?.[0].toLowerCase();
  return { sequence, name: NAMES[character] ?? plain, ctrl, meta, shift: /^[A-Z]$/.test(character) };
}

const DECODES_KEYS = Symbol.for('deskhand.keypress');

/** @param {any} stream */
export function emitKeypressEvents(stream) {
  if (stream[DECODES_KEYS]) return;
  stream[DECODES_KEYS] = true;
  const decoder = new StringDecoder();
  /** @param {Buffer} data */
  function decode(data) {
    for (const match of decoder.write(data).matchAll(KEY)) {
      stream.emit('keypress', match[0][0] === '\x1b' ? undefined : match[0], keyOf(match));
    }
  }
  /** The stream starts to flow only once somebody listens. @param {unknown} type */
  function startIfHeard(type) {
    if (type === 'keypress') stream.off('newListener', startIfHeard).on('data', decode);
  }
  if (stream.listenerCount('keypress')) stream.on('data', decode);
  else stream.on('newListener', startIfHeard);
}
