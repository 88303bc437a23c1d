import { parseArgs } from "node:util";
import { BadInput, messageOf } from "../base/errors.js";

/** @import { Syntax } from "../base/options.js" */
/** @import { ParseArgsConfig } from "node:util" */

/** @typedef {{ name: string, args: string[], operands: string[], options: Record<string, unknown> }} Invocation */
/** @typedef {Syntax & { run(invocation: Invocation): Promise<number> }} Command */

/**
 * An option may come before the command's name, so those of all commands are known here.
 * @param {string[]} args
 * @param {Syntax[]} commands
 */
function split(args, commands) {
  /** @type {NonNullable<ParseArgsConfig["options"]>} */
  const options = {};
  for (const [name, { value }] of commands.flatMap((command) => Object.entries(command.options))) {
    const type = value ? "string" : "boolean";
    options[name] = { type, multiple: true, ...(name === "help" && { short: "h" }) };
  }
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    const message = messageOf(error).replace(/\. To specify a positional.*/s, "");
    throw new BadInput(`${message.replaceAll("\n", " ")} (see --help)`);
  }
}

/**
 * @template {Syntax} Command
 * @param {string[]} args
 * @param {Map<string, Command>} commands The first is the default.
 */
export function parseCommandLine(args, commands) {
  const { values, positionals } = split(args, [...commands.values()]);
  const names = [...commands.keys()];
  const [name = String(names[0]), ...operands] = positionals;
  const command = commands.get(name);
  if (!command) throw new BadInput(`unknown command '${name}': choose ${names.join(", ")}`);
  const { least = 0, most = 0, missing = "" } = command.operands ?? {};
  if (operands.length > most) throw new BadInput(`unexpected argument '${operands[most]}'`);

  /** @type {Record<string, unknown>} */
  const options = {};
  for (const [option, given] of Object.entries(values)) {
    const declared = command.options[option];
    if (!declared) throw new BadInput(`--${option} does not apply to ${name}`);
    const parsed = [given].flat().map((text) => {
      try {
        return declared.parse(String(text));
      } catch (error) {
        throw new BadInput(`--${option} needs ${messageOf(error)}, not '${text}'`);
      }
    });
    options[option] = declared.multiple ? parsed.flat() : parsed.at(-1);
  }
  if (operands.length < least && !options.help && !options.version) {
    throw new BadInput(`${name} needs ${missing}: ${name} ${command.operands?.usage}`);
  }
  return { name, command, args, operands, options };
}
