import { Transform } from 'node:stream';
import { unsupported } from '../../internal/errors.js';
import { formats } from '../../internal/test-report.js';

/** @param {string} name */
const generator = (name) =>
  /** @param {AsyncIterable<import('../../internal/test-report.js').TestEvent>} events */
  async function* (events) {
    const format = formats[name]();
    yield format.opening;
    for await (const event of events) yield format.event(event);
    yield format.closing();
  };

/** A function, so that it works with `new` and without. */
function spec() {
  const format = formats.spec();
  return new Transform({
    writableObjectMode: true,
    transform: (event, _encoding, done) => done(null, format.event(event)),
    flush: (done) => done(null, format.closing()),
  });
}

function lcov() {
  throw unsupported('The lcov reporter', 'This engine cannot measure coverage. Use another reporter.');
}

export default { dot: generator('dot'), junit: generator('junit'), spec, tap: generator('tap'), lcov };
