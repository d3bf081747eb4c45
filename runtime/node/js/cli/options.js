// Reads Node's command line, and NODE_OPTIONS.

/** A mistake on the command line, which ends the process with status 9. */
export class UsageError extends Error {}

/** @type {Record<string, string | undefined>} */
const ALIASES = {
  '-e': '--eval',
  '-p': '--print',
  '-pe': '--print',
  '-c': '--check',
  '-r': '--require',
  '-C': '--conditions',
  '-v': '--version',
  '-h': '--help',
  '-i': '--interactive',
  '--experimental-loader': '--loader',
};

const WITH_VALUE = `eval require import conditions input-type env-file env-file-if-exists loader unhandled-rejections
  disable-warning title stack-trace-limit deskhand-run dns-result-order max-http-header-size`;
const SWITCHES = `print check version help test enable-source-maps no-warnings trace-warnings no-deprecation
  trace-deprecation throw-deprecation pending-deprecation preserve-symlinks preserve-symlinks-main expose-gc
  no-experimental-require-module no-experimental-detect-module experimental-vm-modules`;
/** These tune V8, or turn on what is always on here. */
const WITHOUT_EFFECT = `max-old-space-size max-semi-space-size stack-size harmony jitless no-opt trace-uncaught
  experimental-modules experimental-json-modules experimental-fetch experimental-require-module
  experimental-detect-module experimental-import-meta-resolve experimental-top-level-await experimental-global-webcrypto
  experimental-strip-types experimental-transform-types experimental-test-module-mocks openssl-legacy-provider
  use-openssl-ca use-bundled-ca no-addons no-global-search-paths no-compilation-cache`;
const NOT_IN_ENVIRONMENT = 'eval print check version help test env-file env-file-if-exists deskhand-run';

/** @param {string} list @param {string} option */
const isIn = (list, option) => list.split(/\s+/).includes(option.slice(2));

/** @param {string} option */
const isForTests = (option) => /^--(?:experimental-)?test-/.test(option);

export const environmentFlags = () =>
  `${WITH_VALUE} ${SWITCHES} ${WITHOUT_EFFECT}`
    .split(/\s+/)
    .map((name) => `--${name}`)
    .filter((option) => !isIn(NOT_IN_ENVIRONMENT, option));

/** @param {string} option */
function refusal(option) {
  if (/^--(?:inspect|debug|prof|cpu-prof|heap-prof)/.test(option)) {
    return `${option} needs V8's inspector, and this Node runs on QuickJS. Print what you need with console.log.`;
  }
  if (option.startsWith('--watch')) return `${option} is not available here. Run the command again after each change.`;
  if (option === '--interactive') return 'there is no REPL here. Use node -p CODE, or pipe a script in.';
  return `bad option: ${option}`;
}

/**
 * Adds options to `options`, and gives how many of `args` they took.
 * @param {string[]} args @param {Map<string, string[]>} options
 */
export function readOptions(args, options) {
  let at = 0;
  while (at < args.length && args[at].startsWith('-') && args[at] !== '-' && args[at] !== '--') {
    const word = args[at++];
    const equals = word.startsWith('--') ? word.indexOf('=') : -1;
    const written = equals < 0 ? word : word.slice(0, equals);
    const option = ALIASES[written] ?? written.replaceAll('_', '-');
    let value = equals < 0 ? undefined : word.slice(equals + 1);
    if (option === '--print') {
      value ??= at < args.length && !args[at].startsWith('-') ? args[at++] : undefined;
      if (value !== undefined) options.set('--eval', [value]);
    } else if (
      isIn(WITH_VALUE, option) ||
      (isForTests(option) && !/-(?:only|force-exit|coverage|mocks|snapshots)$/.test(option))
    ) {
      value ??= args[at++];
      if (value === undefined) throw new UsageError(`${written} requires an argument`);
    } else if (
      !option.startsWith('--') ||
      !(isIn(SWITCHES, option) || isIn(WITHOUT_EFFECT, option) || isForTests(option))
    ) {
      throw new UsageError(refusal(option));
    }
    options.set(option, [...(options.get(option) ?? []), value ?? '']);
    // The rest belongs to the program that it names.
    if (option === '--deskhand-run') break;
  }
  return at;
}

/**
 * Puts the options of NODE_OPTIONS before those already read.
 * @param {string} text @param {Map<string, string[]>} options
 */
export function readEnvironmentOptions(text, options) {
  const words = (text.match(/(?:"(?:\\.|[^"\\])*"|[^\s"])+/g) ?? []).map((word) =>
    word.replace(/"((?:\\.|[^"\\])*)"/g, (_, quoted) => quoted.replace(/\\(.)/g, '$1')),
  );
  /** @type {Map<string, string[]>} */
  const found = new Map();
  readOptions(words, found);
  for (const [option, values] of found) {
    if (isIn(NOT_IN_ENVIRONMENT, option)) throw new UsageError(`${option} is not allowed in NODE_OPTIONS`);
    options.set(option, [...values, ...(options.get(option) ?? [])]);
  }
}
