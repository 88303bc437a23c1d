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

const CARRIAGE_RETURN = 0x0d;

/**
 * Returns the bytes of a word that no runtime alters. If those match, two words are the same
 * argument.
 * @param {Uint8Array} word
 */
const intact = (word) => word.filter((byte) => byte < 128 && byte !== CARRIAGE_RETURN).join();

/**
 * Returns the arguments as the caller passed them, from the kernel's copy of the command line.
 * Every runtime turns bytes that are not UTF-8 into U+FFFD, so that loss can be detected. The
 * losses in `host.drops` leave no trace, so a host that has them always reads the kernel's copy.
 * @param {Pick<import("./host.js").Host, "isWindows" | "args" | "drops" | "readCommandLine" |
 *   "encode">} host
 * @returns {Uint8Array[]} Throws, with the reason, if bytes are known to be lost.
 */
export function rawArguments(host) {
  const decoded = host.args.map(host.encode);
  const damaged = host.args.some((arg) => arg.includes("\ufffd"));
  if (host.isWindows || (!damaged && (!host.drops || decoded.length === 0))) return decoded;

  try {
    const words = splitWords(host.readCommandLine());
    const raw = words.slice(-decoded.length);
    if (decoded.some((arg, i) => !raw[i] || intact(arg) !== intact(raw[i]))) {
      throw new Error("the process title has replaced them");
    }
    const before = words.at(-decoded.length - 1);
    return host.drops?.leadingDashes && before?.join() === "45,45" ? [before, ...raw] : raw;
  } catch (error) {
    if (!damaged) return decoded;
    throw error;
  }
}
