import wrapAnsi from "wrap-ansi";
import { COMMANDS, OPTIONS } from "./options.js";

const INDENT = 24;

/** @param {string} term @param {string} text */
const entry = (term, text) =>
  `  ${term}`.padEnd(INDENT) +
  wrapAnsi(text, 80 - INDENT).replaceAll("\n", `\n${" ".repeat(INDENT)}`);

/** @param {import("./options.js").Command} command */
export function helpFor(command) {
  const overview = command === "shootout";
  const options = Object.entries(OPTIONS).filter(([, { commands }]) => commands.includes(command));
  return [
    `Usage: ./compare.sh ${overview ? "[COMMAND]" : command}${command === "report" ? " FILE.json" : ""} [OPTION]...`,
    "",
    ...Object.entries(COMMANDS)
      .filter(([name]) => overview || name === command)
      .map(([name, text]) => entry(name, text)),
    "",
    overview ? "Options of the shootout (the other commands have a --help too):" : "Options:",
    ...options.map(([name, { value, help }]) => entry(`--${name} ${value}`, help)),
    "",
    "Status: 0; 1 if a case failed; 2 for bad input; 130 after Ctrl-C.",
    "",
  ].join("\n");
}
