// Counts the events of a test run, and sends them through reporters to their destinations.
import host from '#host';
import { resolve } from 'node:path';
import { isCancellation } from '../test/failure.js';
import { junit } from '../test/junit.js';
import { dot, spec } from '../test/spec.js';
import { tap } from '../test/tap.js';
import { nodeError } from './errors.js';

/**
 * @typedef {{ type: string, data: any }} TestEvent
 * @typedef {{ opening: string, event(event: TestEvent): string, closing(): string }} Format
 * @typedef {{ write(events: TestEvent[]): void, end(): void }} Report
 */

/** @type {Record<string, () => Format>} */
export const formats = { dot, junit, spec, tap };

export class Tally {
  #counts = { tests: 0, suites: 0, pass: 0, fail: 0, cancelled: 0, skipped: 0, todo: 0 };
  #startedAt = host.now();
  topLevel = 0;
  hasFailed = false;

  /** @param {TestEvent} event */
  count({ type, data: { nesting, skip, todo, details } }) {
    if (type !== 'test:pass' && type !== 'test:fail') return;
    if (nesting === 0) this.topLevel++;
    this.hasFailed ||= type === 'test:fail' && !todo;
    this.#counts[details.type === 'suite' ? 'suites' : 'tests']++;
    if (details.type === 'suite') return;
    const outcome = !details.error ? 'pass' : isCancellation(details.error) ? 'cancelled' : 'fail';
    this.#counts[skip ? 'skipped' : todo ? 'todo' : outcome]++;
  }

  /** @returns {TestEvent[]} */
  summary() {
    const figures = Object.entries({ ...this.#counts, duration_ms: Number((host.now() - this.#startedAt).toFixed(6)) });
    return [
      { type: 'test:plan', data: { nesting: 0, count: this.topLevel } },
      ...figures.map((figure) => ({ type: 'test:diagnostic', data: { nesting: 0, message: figure.join(' ') } })),
    ];
  }
}

/** Writes at once, so that a report is whole even when the process exits.
 * @param {string} destination @returns {(text: string) => void} */
function openDestination(destination) {
  const descriptor = ['stdout', 'stderr'].indexOf(destination) + 1;
  if (descriptor) return (text) => host.call('writeStream', descriptor, host.encode(text, 'utf8'));
  const path = resolve(destination);
  host.call('write', path, new Uint8Array());
  return (text) => host.call('append', path, host.encode(text, 'utf8'));
}

/** @param {Format} format @param {(text: string) => void} print @returns {Report} */
function builtInReport(format, print) {
  let { opening } = format;
  return {
    write(events) {
      print(opening + events.map(format.event).join(''));
      opening = '';
    },
    end: () => print(format.closing()),
  };
}

/** @param {string} specifier @param {(text: string) => void} print @returns {Report} */
function customReport(specifier, print) {
  const events = new (host.builtin('stream').Readable)({ objectMode: true, read() {} });
  const importHere = host.evaluate('(specifier) => import(specifier)', resolve('[test-reporter]'));
  (async () => {
    const { default: exported } = await importHere(specifier);
    const reporter = exported.prototype?.pipe ? new exported() : exported;
    for await (const text of reporter.pipe ? events.pipe(reporter) : reporter(events)) print(String(text));
  })().catch((error) => {
    console.error(error);
    process.exit(7);
  });
  return { write: (batch) => batch.forEach((event) => events.push(event)), end: () => events.push(null) };
}

/** @param {{ reporters: string[], destinations: string[] }} options @returns {Report} */
export function openReport({ reporters, destinations }) {
  const names = reporters.length ? reporters : [host.terminals[1] ? 'spec' : 'tap'];
  const places = names.length === 1 && !destinations.length ? ['stdout'] : destinations;
  if (names.length !== places.length) {
    const message = "The argument '--test-reporter' must match the number of specified '--test-reporter-destination'.";
    throw nodeError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
  }
  const reports = names.map((name, index) => {
    const print = openDestination(places[index]);
    return Object.hasOwn(formats, name) ? builtInReport(formats[name](), print) : customReport(name, print);
  });
  return {
    write: (events) => reports.forEach((report) => report.write(events)),
    end: () => reports.forEach((report) => report.end()),
  };
}
