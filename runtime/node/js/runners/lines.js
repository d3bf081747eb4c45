/** Gives each line of a stream, with its newline. @param {import('node:stream').Readable} stream
 * @param {(line: string) => void} onLine */
export function readLines(stream, onLine) {
  let rest = '';
  stream.setEncoding('utf8').on('data', (/** @type {string} */ chunk) => {
    const [first, ...lines] = chunk.split('\n');
    lines.unshift(rest + first);
    rest = lines.pop() ?? '';
    for (const line of lines) onLine(`${line}\n`);
  });
  stream.on('end', () => rest && onLine(`${rest}\n`));
}
