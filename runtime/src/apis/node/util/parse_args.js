// https://nodejs.org/docs/latest-v20.x/api/util.html#utilparseargsconfig
/** @param {NodeApi} api */
(api) => {
  'use strict';
  const { coded, requireType, wrongType } = api.nodeErrors;
  /** @param {string} kind @param {string} message */
  const misuse = (kind, message) => coded(TypeError, `ERR_PARSE_ARGS_${kind}`, message);
  const looksLikeOption = (/** @type {string} */ word) => word.length > 1 && word.startsWith('-');

  /** @param {string[]} args @param {Map<string, Loose>} options @returns {Loose[]} */
  function tokensOf(args, options) {
    const tokens = [];
    const takesValue = (/** @type {string} */ name) => options.get(name)?.type === 'string';
    for (let at = 0, isOver = false; at < args.length; at++) {
      const [word, index] = [args[at], at];
      /** @param {string} name @param {string} rawName @param {string} [inline] */
      const addOption = (name, rawName, inline) => {
        const value = inline ?? (takesValue(name) && at + 1 < args.length ? args[++at] : undefined);
        tokens.push({
          kind: 'option',
          name,
          rawName,
          index,
          value,
          inlineValue: value === undefined ? undefined : inline !== undefined,
        });
      };
      if (isOver || !looksLikeOption(word)) tokens.push({ kind: 'positional', index, value: word });
      else if (word === '--') isOver = Boolean(tokens.push({ kind: 'option-terminator', index }));
      else if (word.startsWith('--')) {
        const [, name, inline] = /^--([^][^=]*)(?:=([^]*))?$/.exec(word);
        addOption(name, `--${name}`, inline);
      } else {
        // Each letter is an option, until one takes the rest as its value.
        for (let [letter, ...rest] = word.slice(1); letter; letter = rest.shift()) {
          const name = [...options].find(([, option]) => option.short === letter)?.[0] ?? letter;
          addOption(name, `-${letter}`, takesValue(name) && rest.length ? rest.splice(0).join('') : undefined);
        }
      }
    }
    return tokens;
  }

  /** @param {Loose} token @param {Loose | undefined} option @param {boolean} allowsPositionals */
  function check({ name, rawName, value, inlineValue }, option, allowsPositionals) {
    const advice =
      `. To specify a positional argument starting with a '-', ` +
      `place it at the end of the command after '--', as in '-- "${rawName}"`;
    if (!option) throw misuse('UNKNOWN_OPTION', `Unknown option '${rawName}'${allowsPositionals ? advice : ''}`);
    const names = `${option.short ? `-${option.short}, ` : ''}--${name}`;
    if (option.type === 'boolean' && value !== undefined)
      throw misuse('INVALID_OPTION_VALUE', `Option '${names}' does not take an argument`);
    if (option.type === 'string' && value === undefined)
      throw misuse('INVALID_OPTION_VALUE', `Option '${names} <value>' argument missing`);
    if (inlineValue === false && looksLikeOption(value))
      throw misuse('INVALID_OPTION_VALUE', `Option '${rawName}' argument is ambiguous.`);
  }

  /** @param {Loose} config */
  function parseArgs(config = {}) {
    const {
      args = api.process.argv.slice(2),
      strict = true,
      allowPositionals = !strict,
      allowNegative = false,
    } = config;
    requireType('options', 'object', config.options ?? {});
    const options = new Map(Object.entries(config.options ?? {}));
    for (const [name, option] of options) {
      if (!['string', 'boolean'].includes(option?.type))
        throw wrongType(`options.${name}.type`, "('string|boolean')", option?.type);
    }
    const [tokens, values, positionals] = [tokensOf(args, options), Object.create(null), /** @type {string[]} */ ([])];
    for (const token of tokens) {
      if (token.kind === 'positional' && !allowPositionals) {
        throw misuse(
          'UNEXPECTED_POSITIONAL',
          `Unexpected argument '${token.value}'. This command does not take positional arguments`,
        );
      }
      if (token.kind === 'positional') positionals.push(token.value);
      if (token.kind !== 'option') continue;
      const isNegated = allowNegative && token.name.startsWith('no-') && token.value === undefined;
      if (isNegated) token.name = token.name.slice(3);
      const [option, value] = [options.get(token.name), token.value ?? !isNegated];
      if (strict) check(token, option, allowPositionals);
      values[token.name] = option?.multiple ? [...(values[token.name] ?? []), value] : value;
    }
    for (const [name, option] of options) if (option.default !== undefined) values[name] ??= option.default;
    return { values, positionals, ...(config.tokens && { tokens }) };
  }

  return { nodeParseArgs: parseArgs };
};
