// `util.parseArgs`.
import { invalidType, invalidValue, nodeError } from './errors.js';

/**
 * @typedef {{ type: 'string' | 'boolean', short?: string, multiple?: boolean, default?: unknown }} Option
 * @typedef {{ kind: string, index: number, name?: string, rawName?: string, value?: string, inlineValue?: boolean }} Token
 */

/** @param {string} name @param {Option} option */
function checkDefinition(name, { type, short, multiple, default: preset }) {
  if (type !== 'string' && type !== 'boolean') throw invalidType(`options.${name}.type`, "('string|boolean')", type);
  if (short !== undefined && short.length !== 1)
    throw invalidValue(`options.${name}.short`, short, 'must be a single character');
  if (preset === undefined) return;
  if (multiple && !Array.isArray(preset)) throw invalidType(`options.${name}.default`, 'Array', preset);
  for (const value of multiple ? /** @type {unknown[]} */ (preset) : [preset]) {
    if (typeof value !== type) throw invalidType(`options.${name}.default`, type, value);
  }
}

/** @param {string[]} args @param {Map<string, Option>} options */
function tokenize(args, options) {
  /** @type {Token[]} */
  const tokens = [];
  let isPastOptions = false;
  for (let next = 0; next < args.length;) {
    const index = next++;
    const arg = args[index];
    /** @param {string} name @param {string} rawName @param {string} [inline] */
    const addOption = (name, rawName, inline) => {
      const value = inline ?? (options.get(name)?.type === 'string' ? args[next++] : undefined);
      tokens.push({
        kind: 'option',
        name,
        rawName,
        index,
        value,
        inlineValue: value === undefined ? undefined : inline !== undefined,
      });
    };
    if (isPastOptions || !/^-./s.test(arg)) tokens.push({ kind: 'positional', index, value: arg });
    else if (arg === '--') isPastOptions = tokens.push({ kind: 'option-terminator', index }) > 0;
    else if (arg.startsWith('--')) {
      const [, name, inline] = /** @type {string[]} */ (/^--(.[^=]*)(?:=(.*))?$/s.exec(arg));
      addOption(name, `--${name}`, inline);
    } else {
      for (let at = 1; at < arg.length; at++) {
        const name = [...options].find(([, { short }]) => short === arg[at])?.[0] ?? arg[at];
        const inline = (options.get(name)?.type === 'string' && arg.slice(at + 1)) || undefined;
        addOption(name, `-${arg[at]}`, inline);
        if (inline) break;
      }
    }
  }
  return tokens;
}

/** @param {Token} token @param {string} name @param {Option | undefined} option @param {boolean} allowPositionals */
function checkUse({ rawName = '', value, inlineValue }, name, option, allowPositionals) {
  if (!option) {
    const hint = `. To specify a positional argument starting with a '-', place it at the end of the command after '--', as in '-- ${JSON.stringify(rawName)}`;
    throw nodeError(
      TypeError,
      'ERR_PARSE_ARGS_UNKNOWN_OPTION',
      `Unknown option '${rawName}'${allowPositionals ? hint : ''}`,
    );
  }
  const invalid = (/** @type {string} */ message) =>
    nodeError(TypeError, 'ERR_PARSE_ARGS_INVALID_OPTION_VALUE', message);
  const forms = `${option.short ? `-${option.short}, ` : ''}--${name}`;
  if (option.type === 'string' && value === undefined) throw invalid(`Option '${forms} <value>' argument missing`);
  if (option.type === 'boolean' && value !== undefined) throw invalid(`Option '${forms}' does not take an argument`);
  if (inlineValue || !/^-./s.test(value ?? '')) return;
  const example = rawName.startsWith('--') ? `'${rawName}=-XYZ'` : `'--${name}=-XYZ' or '${rawName}-XYZ'`;
  throw invalid(
    [
      `Option '${rawName}' argument is ambiguous.`,
      `Did you forget to specify the option argument for '${rawName}'?`,
      `To specify an option argument starting with a dash use ${example}.`,
    ].join('\n'),
  );
}

const ownArguments = () =>
  process.argv.slice(process.execArgv.some((flag) => /^(-e|-p|-pe|--eval|--print)(=|$)/.test(flag)) ? 1 : 2);

/** @param {{ args?: string[], strict?: boolean, allowPositionals?: boolean, allowNegative?: boolean, tokens?: boolean, options?: Record<string, Option> }} [config] */
export function parseArgs(config = {}) {
  const { args = ownArguments(), strict = true, allowPositionals = !strict, allowNegative = false } = config;
  if (!Array.isArray(args)) throw invalidType('args', 'Array', args);
  const options = new Map(Object.entries(config.options ?? {}));
  for (const [name, option] of options) checkDefinition(name, option);

  const tokens = tokenize(args, options);
  const values = Object.create(null);
  const positionals = [];
  for (const token of tokens) {
    if (token.kind === 'positional') {
      const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
      if (!allowPositionals) throw nodeError(TypeError, 'ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL', message);
      positionals.push(token.value);
    }
    if (token.name === undefined) continue;
    const isNegated = allowNegative && token.value === undefined && token.name.startsWith('no-');
    const name = (token.name = isNegated ? token.name.slice('no-'.length) : token.name);
    const option = options.get(name);
    if (strict) checkUse(token, name, isNegated && option?.type === 'string' ? undefined : option, allowPositionals);
    if (option?.multiple) (values[name] ??= []).push(token.value ?? !isNegated);
    else if (name !== '__proto__') values[name] = token.value ?? !isNegated;
  }
  for (const [name, option] of options) if (option.default !== undefined) values[name] ??= option.default;
  return config.tokens ? { values, positionals, tokens } : { values, positionals };
}
