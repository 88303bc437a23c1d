import { ENGINES } from "../repeat/engines.js";

export const VERSION = "3.0.0";

const engines = Object.entries(ENGINES).map(
  ([name, { summary }]) => `${" ".repeat(19)}${name.padEnd(11)}${summary}`,
);

export const HELP = `Usage: yes [STRING]...
  or:  yes OPTION
Print the STRINGs, joined by spaces, as a line, until stopped. The default is 'y'.

  --engine=NAME  how to write (default: auto):
${engines.join("\n")}
  --explain      say on stderr which engine and block size were chosen, and why
  --help         show this help
  --version      show the version

Put -- before a STRING that starts with a dash.
`;
