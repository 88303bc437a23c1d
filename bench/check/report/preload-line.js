// Writes the line of shell that runs a command with a cure loaded. Results get shared, so the line
// names this project's folder by a variable, and leaves the user's own variables for the shell to fill in.
import { shellLine } from "../../base/shell.js";
import { ROOT } from "../../process/commands.js";
import { optionFor } from "../preloading.js";

/** @import { Preload } from "../observed.js" */

export const FOLDER = "YES_PORTS";
/** Only the user's own terminal is shown this. */
export const SET_FOLDER = `${FOLDER}=${shellLine([ROOT.slice(0, -1)])}`;

/** @param {string[]} argv The command as it was typed. @param {Preload} preload */
export function preloadLine([program = "", ...args], { variables, deno }) {
  const words = [program, ...args].map((word) => shellLine([word]));
  if (deno) {
    const { interpreter, at, file } = deno;
    // An interpreter does not look for its script on the PATH.
    if (interpreter.length > 0 && !program.includes("/")) words[0] = `"$(command -v ${words[0]})"`;
    words.unshift(...interpreter.map((word) => shellLine([word])));
    words.splice(at, 0, `--preload="$${FOLDER}/${file}"`);
  }
  const quote = (/** @type {string} */ word) => (/\s/.test(ROOT) ? `\\"${word}\\"` : word);
  const settings = variables.map(({ name, flag, file, isSet }) => {
    const option = optionFor(flag, `$${FOLDER}/${file}`, quote);
    return `${name}="${isSet ? `$${name} ` : ""}${option}"`;
  });
  return [...settings, ...words].join(" ");
}
