// The `--test-…` options of the command line.
import { nodeError, unsupported } from '../internal/errors.js';

export const ONLY_NEEDS_OPTION = "'only' and 'runOnly' require the --test-only command-line option.";

const TAKES_VALUE =
  /^(-r|-C|--(require|import|conditions|env-file|(experimental-)?loader|test-(name-pattern|reporter(-destination)?|timeout|concurrency|shard)))$/;
const PARENT_ONLY = /^--test(-reporter(-destination)?|-timeout|-concurrency|-shard)?$/;
/** @type {Record<string, string | undefined>} */
const REFUSED = {
  '--experimental-test-coverage': 'This engine cannot measure coverage. Run the tests without it.',
  '--experimental-test-module-mocks': 'Use mock.method on an object, or pass the dependency in.',
  '--watch': 'Run the command again after each change.',
};

/** A pattern may be written as a literal, with flags. @param {string} text */
function toPattern(text) {
  const [, source = text, flags] = /^\/(.*)\/([a-z]*)$/.exec(text) ?? [];
  try {
    return new RegExp(source, flags);
  } catch {
    const message = `The argument '--test-name-pattern' is an invalid regular expression. Received '${text}'`;
    throw nodeError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
  }
}

/** @param {string[]} args Node's options, and then paths. */
export function readOptions(args) {
  /** @type {[name: string, value: string | undefined][]} */
  const given = [];
  let index = 0;
  while (args[index]?.startsWith('-')) {
    const [name, value] = args[index++].split(/=(.*)/s);
    if (name === '--') break;
    if (REFUSED[name]) throw unsupported(name, REFUSED[name]);
    given.push([name, value ?? (TAKES_VALUE.test(name) ? args[index++] : undefined)]);
  }
  /** @param {string} wanted */
  const values = (wanted) => given.filter(([name]) => name === wanted).map(([, value = '']) => value);
  return {
    paths: args.slice(index),
    isOnly: values('--test-only').length > 0,
    forcesExit: values('--test-force-exit').length > 0,
    patterns: values('--test-name-pattern').map(toPattern),
    reporters: values('--test-reporter'),
    destinations: values('--test-reporter-destination'),
    timeout: Number(values('--test-timeout').at(-1)) || Infinity,
    shard: values('--test-shard').at(-1),
    /** What the process of each file is started with. */
    inherited: given
      .filter(([name]) => !PARENT_ONLY.test(name))
      .flatMap(([name, value]) =>
        value === undefined ? name : name.startsWith('--') ? `${name}=${value}` : [name, value],
      ),
  };
}

/** The options that `NODE_OPTIONS` adds. */
export const optionsFromEnvironment = () =>
  process.env.NODE_OPTIONS?.match(/--test-\S+(\s+[^-\s]\S*)?/g)?.flatMap((option) => option.split(/\s+/)) ?? [];
