// Vitest's command line.

/** @type {Record<string, string | undefined>} */
const SHORT = { t: 'testNamePattern', u: 'update', c: 'config', r: 'root', w: 'watch', v: 'version', h: 'help' };
const TAKES_VALUE =
  /^(testNamePattern|config|root|dir|mode|reporter|outputFile(\.\w+)?|environment|exclude|project|shard|pool|bail|retry|(test|hook)Timeout|(max|min)Workers|maxConcurrency|coverage\.(provider|reporter|include|exclude))$/;
const REPEATS = ['reporter', 'exclude', 'project'];
const SWITCHED_AS_A_WHOLE = ['coverage', 'browser', 'typecheck'];
const REFUSED_COMMANDS = ['bench', 'related', 'list', 'init', 'typecheck'];

export const USAGE = `Usage: vitest [run] [options] [...filters]

  -t, --testNamePattern <pattern>  run the tests whose full name matches
  -u, --update                     update snapshots
  -c, --config <path>              the configuration file
  -r, --root <path>                the project's folder
  --reporter <name>                default, verbose or json
  --outputFile <path>              where the json report goes

Other options of the configuration's "test" are given as --name=value, such as --environment=jsdom or --bail=1.
`;

/** @param {string} text */
const toValue = (text) => (/^(true|false|0|[1-9]\d*)$/.test(text) ? JSON.parse(text) : text);

/** @param {string[]} args @returns {{ filters: string[], options: Record<string, any> }} */
export function readArguments(args) {
  /** @type {Record<string, any>} */
  const options = {};
  const filters = [];
  for (let index = 0; index < args.length; index++) {
    const [, negation, given, inline] = /^--?(no-)?([^=-][^=]*)(?:=(.*))?$/s.exec(args[index]) ?? [];
    if (!given) {
      if (args[index] !== '--') filters.push(args[index]);
      continue;
    }
    const name = SHORT[given] ?? given.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
    const text = inline ?? (TAKES_VALUE.test(name) ? args[++index] : String(!negation));
    if (text === undefined) throw new Error(`The option --${name} needs a value`);
    const value = name === 'testNamePattern' ? text : toValue(text);
    const keys = [...name.split('.'), ...(SWITCHED_AS_A_WHOLE.includes(name) ? ['enabled'] : [])];
    const owner = keys.slice(0, -1).reduce((outer, key) => (outer[key] = { ...outer[key] }), options);
    owner[keys[keys.length - 1]] = REPEATS.includes(name) ? [...(options[name] ?? []), text] : value;
  }
  if (REFUSED_COMMANDS.includes(filters[0]))
    throw new Error(`"vitest ${filters[0]}" needs the real Vitest. Use "vitest run".`);
  if (['run', 'watch', 'dev'].includes(filters[0])) filters.shift();
  const { reporter, dom, ...rest } = options;
  return {
    filters,
    options: { ...rest, ...(reporter && { reporters: reporter }), ...(dom && { environment: 'happy-dom' }) },
  };
}
