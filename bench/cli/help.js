/** @import { Syntax } from "../base/options.js" */

const INDENT = 24;

/** @param {string} text It must be ASCII. @param {number} width */
const wrap = (text, width) =>
  text.replace(new RegExp(`(.{1,${width}})(?: |$)`, "g"), "$1\n").trimEnd();

/** @param {string} term @param {string} text */
const entry = (term, text) =>
  `  ${term}`.padEnd(INDENT) + wrap(text, 80 - INDENT).replaceAll("\n", `\n${" ".repeat(INDENT)}`);

/** @param {string} command @param {Map<string, Syntax>} commands */
export function helpFor(command, commands) {
  const overview = command === "shootout";
  const {
    options = {},
    operands,
    statuses = "0; 1 if a case failed; 2 for bad input",
  } = commands.get(command) ?? {};
  return [
    `Usage: ./compare.sh ${overview ? "[COMMAND]" : command} [OPTION]...${operands ? ` ${operands.usage}` : ""}`,
    "",
    ...[...commands]
      .filter(([name]) => overview || name === command)
      .map(([name, { summary }]) => entry(name, summary)),
    ...(overview ? [entry("help", "show the options of a command: help COMMAND")] : []),
    "",
    overview ? "Options of the shootout:" : "Options:",
    ...Object.entries(options).map(([name, { value, help }]) => entry(`--${name} ${value}`, help)),
    "",
    wrap(`Status: ${statuses}; 130 after Ctrl-C.`, 80),
    "",
  ].join("\n");
}
