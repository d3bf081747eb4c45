// What keys do to the line, when `readline` believes that it has a terminal.

/** @param {any} reader @param {number} start @param {number} end */
function replace(reader, start, end, text = '') {
  const isTyping = text && start === reader.line.length;
  reader.line = reader.line.slice(0, start) + text + reader.line.slice(end);
  reader.cursor = start + text.length;
  if (isTyping) reader._writeToOutput(text);
  else reader._refreshLine();
}

/** @param {any} reader @param {number} cursor */
function move(reader, cursor) {
  reader.cursor = cursor;
  reader._refreshLine();
}

/** @param {any} reader */
const before = ({ line, cursor }) => Math.max(0, cursor - (line.codePointAt(cursor - 2) > 0xffff ? 2 : 1));
/** @param {any} reader */
const after = ({ line, cursor }) => Math.min(line.length, cursor + (line.codePointAt(cursor) > 0xffff ? 2 : 1));

/** @param {any} reader @param {number} by */
function recall(reader, by) {
  reader.historyIndex = Math.max(-1, Math.min(reader.history.length - 1, reader.historyIndex + by));
  replace(reader, 0, reader.line.length, reader.history[reader.historyIndex]);
}

/** @param {any} reader */
function submit(reader) {
  const { line, history, historySize } = reader;
  if (line.trim() && historySize && history[0] !== line) {
    history.unshift(line);
    history.length = Math.min(history.length, historySize);
    reader.emit('history', history);
  }
  reader.clearLine();
  reader.historyIndex = -1;
  reader._onLine(line);
}

/** @type {Record<string, (reader: any) => unknown>} */
const ACTIONS = {
  return: submit,
  enter: submit,
  backspace: (reader) => replace(reader, before(reader), reader.cursor),
  delete: (reader) => replace(reader, reader.cursor, after(reader)),
  left: (reader) => move(reader, before(reader)),
  right: (reader) => move(reader, after(reader)),
  home: (reader) => move(reader, 0),
  end: (reader) => move(reader, reader.line.length),
  up: (reader) => recall(reader, 1),
  down: (reader) => recall(reader, -1),
  'ctrl+a': (reader) => ACTIONS.home(reader),
  'ctrl+e': (reader) => ACTIONS.end(reader),
  'ctrl+h': (reader) => ACTIONS.backspace(reader),
  'ctrl+c': (reader) => reader.emit('SIGINT') || reader.close(),
  'ctrl+d': (reader) => (reader.line ? ACTIONS.delete(reader) : reader.close()),
  'ctrl+k': (reader) => replace(reader, reader.cursor, reader.line.length),
  'ctrl+u': (reader) => replace(reader, 0, reader.cursor),
};

/** @param {any} reader @param {string | undefined} text @param {import('./keys.js').Key} key */
export function press(reader, text, key = {}) {
  const followsReturn = reader._sawReturn;
  reader._sawReturn = key.name === 'return';
  if (key.name === 'enter' && followsReturn) return;
  const action = ACTIONS[`${key.ctrl ? 'ctrl+' : ''}${key.name}`];
  if (action) action(reader);
  else if (text && !key.ctrl && !key.meta) {
    text.split(/\r\n?|\n/).forEach((piece, at) => {
      if (at) submit(reader);
      if (piece) replace(reader, reader.cursor, reader.cursor, piece);
    });
  }
}
