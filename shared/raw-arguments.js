import { describe, Refusal } from "./errors.js";

/** @param {Uint8Array} commandLine NUL-terminated words. */
function splitWords(commandLine) {
  const words = [];
  let start = 0;
  for (let end = commandLine.indexOf(0); end >= 0; end = commandLine.indexOf(0, start)) {
    words.push(commandLine.subarray(start, end));
    start = end + 1;
  }
  return words;
}

/**
 * Decoding replaces only bytes above 127, so the rest show that two words are the same argument.
 * @param {Uint8Array} word
 */
const asciiOf = (word) => word.filter((byte) => byte < 128).join();

/**
 * The arguments as the caller passed them. The runtimes turn bytes that are not UTF-8 into
 * U+FFFD, and Bun drops a leading `--`; the kernel's copy of the command line has both.
 * @param {Pick<import("./host.js").Host, "args" | "dropsDoubleDash" | "readCommandLine" | "encode">} host
 * @returns {Uint8Array[]}
 */
export function rawArguments(host) {
  const decoded = host.args.map(host.encode);
  const damaged = host.args.some((arg) => arg.includes("\ufffd"));
  if (!damaged && !(host.dropsDoubleDash && decoded.length > 0)) return decoded;

  try {
    const words = splitWords(host.readCommandLine());
    const raw = words.slice(-decoded.length);
    if (damaged && decoded.some((arg, i) => !raw[i] || asciiOf(arg) !== asciiOf(raw[i]))) {
      throw new Error("the process title has replaced them");
    }
    const before = words.at(-decoded.length - 1);
    const dropped = host.dropsDoubleDash && before?.join() === "45,45" ? [before] : [];
    return dropped.concat(damaged ? raw : decoded);
  } catch (error) {
    if (!damaged) return decoded;
    throw new Refusal(`an argument may not be UTF-8, and its bytes are lost: ${describe(error)}`);
  }
}
