import { isDeepStrictEqual, parseArgs } from "node:util";
import { BadInput, messageOf } from "../base/errors.js";
import { AFTER_DASHES } from "../base/options.js";

/** @import { Option, Syntax } from "../base/options.js" */
/** @import { ParseArgsConfig } from "node:util" */

/**
 * @typedef {{ name: string, args: string[], operands: string[], options: Record<string, unknown> }}
 *   Invocation
 */
/** @typedef {Syntax & { run(invocation: Invocation): Promise<number> }} Command */

/**
 * Separates options from operands. An option may come before the command's name, so the options of
 * all the commands are accepted here.
 * @param {string[]} args
 * @param {Syntax[]} commands
 */
function split(args, commands) {
  /** @type {NonNullable<ParseArgsConfig["options"]>} */
  const options = {};
  for (const [name, { value }] of commands.flatMap((command) => Object.entries(command.options))) {
    if (name === AFTER_DASHES) continue;
    const type = value ? "string" : "boolean";
    options[name] = { type, multiple: true, ...(name === "help" && { short: "h" }) };
  }
  try {
    const { values, positionals, tokens } = parseArgs({
      args,
      options,
      allowPositionals: true,
      tokens: true,
    });
    const dashes = tokens.find(({ kind }) => kind === "option-terminator");
    return { values, positionals, afterDashes: dashes ? args.length - dashes.index - 1 : 0 };
  } catch (error) {
    const message = messageOf(error).replace(/\. To specify a positional.*/s, "");
    throw new BadInput(`${message.replaceAll("\n", " ")} (see --help)`);
  }
}

/**
 * @param {string} name
 * @param {Option} declared
 * @param {string[]} texts The option's values, one for each time that it was given.
 * @param {(text: string) => void} warn
 */
function valueOfOption(name, declared, texts, warn) {
  const parsed = texts.map((text) => {
    try {
      return declared.parse(text);
    } catch (error) {
      throw new BadInput(`--${name} needs ${messageOf(error)}, not '${text}'`);
    }
  });
  if (declared.multiple) return parsed.flat();
  const last = parsed.at(-1);
  // A repeated option is not an error, because an alias or a script may rely on the last one
  // winning.
  if (parsed.some((value) => !isDeepStrictEqual(value, last)))
    warn(`--${name} takes one value, so only the last is used: '${texts.at(-1)}'`);
  return last;
}

/**
 * @template {Syntax} Command
 * @param {string[]} args
 * @param {Map<string, Command>} commands The first command is the default.
 * @param {(text: string) => void} [warn]
 */
export function parseCommandLine(
  args,
  commands,
  warn = (text) => console.error(`Warning: ${text}`),
) {
  const { values, positionals, afterDashes } = split(args, [...commands.values()]);
  // `help COMMAND` is `COMMAND --help`.
  while (positionals[0] === "help") {
    positionals.shift();
    values.help = true;
  }
  const names = [...commands.keys()];
  const [name = String(names[0]), ...operands] = positionals;
  const command = commands.get(name);
  if (!command) throw new BadInput(`unknown command '${name}': choose ${names.join(", ")}`);
  if (afterDashes > 0 && AFTER_DASHES in command.options)
    values[AFTER_DASHES] = operands.splice(-afterDashes);
  const { least = 0, most = 0, missing = "" } = command.operands ?? {};
  if (operands.length > most) throw new BadInput(`unexpected argument '${operands[most]}'`);

  /** @type {Record<string, unknown>} */
  const options = {};
  for (const [option, given] of Object.entries(values)) {
    const declared = command.options[option];
    if (!declared) throw new BadInput(`--${option} does not apply to ${name}`);
    options[option] = valueOfOption(option, declared, [given].flat().map(String), warn);
  }
  if (operands.length < least && !options.help && !options.version) {
    throw new BadInput(`${name} needs ${missing}: ${name} ${command.operands?.usage}`);
  }
  return { name, command, args, operands, options };
}
