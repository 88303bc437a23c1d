// This file parses the command line as GNU yes does, and adds --engine and --explain.
import { ENGINE_NAMES } from "../repeat/engines.js";
import { describe } from "../sys/errno.js";
import { rawArguments } from "./raw-arguments.js";

/** @typedef {import("../repeat/engines.js").EngineName} Engine */
/**
 * @typedef {{ action: "repeat", operands: Uint8Array[], engine?: Engine, explain?: boolean }}
 *   Repeat
 * @typedef {Repeat | { action: "help" | "version" } | { action: "reject", message: Uint8Array }}
 *   Command
 */

const DASH = 0x2d;

/**
 * Options are held one character per byte, so that an error message quotes exactly the bytes that
 * the user typed.
 * @param {Uint8Array} bytes
 */
const latin1 = (bytes) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");

/** @param {string} problem @returns {Command} */
function reject(problem, hint = "Try 'yes --help' for more information.\n") {
  const text = `yes: ${problem}\n${hint}`;
  return { action: "reject", message: Uint8Array.from(text, (letter) => letter.charCodeAt(0)) };
}

/**
 * Returns what GNU yes does with an option. Every option ends the run, so the first one decides.
 * @param {string} option
 * @returns {Command}
 */
function gnuOption(option) {
  if (option[1] !== "-") return reject(`invalid option -- '${option[1]}'`);
  const [name = "", value] = option.slice(2).split("=", 2);
  if (name === "") {
    return reject(`option '${option}' is ambiguous; possibilities: '--help' '--version'`);
  }
  const action = /** @type {const} */ (["help", "version"]).find((full) => full.startsWith(name));
  if (!action) return reject(`unrecognized option '${option}'`);
  if (value !== undefined) return reject(`option '--${action}' doesn't allow an argument`);
  return { action };
}

/**
 * Our own two options take no abbreviation: `--e` must stay the error that it is in GNU yes.
 * @param {Uint8Array[]} args
 * @param {{ posix: boolean }} rules Under POSIXLY_CORRECT, options end at the first operand.
 * @returns {Command}
 */
function parseArguments(args, { posix }) {
  /** @type {Repeat} */
  const command = { action: "repeat", operands: [] };
  let optionsEnded = false;
  const queue = args.values();
  for (const arg of queue) {
    if (optionsEnded || arg[0] !== DASH || arg.length === 1) {
      command.operands.push(arg);
      optionsEnded ||= posix;
      continue;
    }
    const option = latin1(arg);
    if (option === "--") {
      optionsEnded = true;
    } else if (option === "--explain") {
      command.explain = true;
    } else if (option.startsWith("--explain=")) {
      return reject("option '--explain' doesn't allow an argument");
    } else if (option === "--engine" || option.startsWith("--engine=")) {
      const value = option === "--engine" ? queue.next().value : arg.subarray("--engine=".length);
      if (!value) return reject("option '--engine' requires an argument");
      const engine = ENGINE_NAMES.find((name) => name === latin1(value));
      if (!engine) {
        const valid = ENGINE_NAMES.map((name) => `\n  - '${name}'`).join("");
        return reject(
          `invalid argument '${latin1(value)}' for '--engine'\nValid arguments are:${valid}`,
        );
      }
      command.engine = engine;
    } else {
      return gnuOption(option);
    }
  }
  return command;
}

/** @param {import("./host.js").Host} host @returns {Command} */
export function readCommand(host) {
  let args;
  try {
    args = rawArguments(host);
  } catch (error) {
    return reject(`an argument may not be UTF-8, and its bytes are lost: ${describe(error)}`, "");
  }
  return parseArguments(args, { posix: host.env("POSIXLY_CORRECT") !== undefined });
}
