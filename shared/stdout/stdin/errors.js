// The errors that reading can give. Each message starts with the name of the input.

/** @param {string} name @param {unknown} cause The runtime's error, which does not say what was being read. */
export function readFailure(name, cause) {
  const { message, code } = Object(cause);
  return Object.assign(new Error(`${name}: ${message}`, { cause }), { code });
}

/** @param {string} name */
export function busy(name) {
  const message = `${name}: cannot block for input while a for await loop is waiting for it`;
  return Object.assign(new Error(message), { code: "ERR_INPUT_BUSY" });
}

/** @param {string} subject @param {number} limit In bytes. @param {string} advice */
function tooLong(subject, limit, advice) {
  const message = `${subject} is longer than the limit of ${limit / 2 ** 20} MiB; ${advice}`;
  return Object.assign(new RangeError(message), { code: "ERR_INPUT_TOO_LONG" });
}

/** @param {string} name @param {number} limit */
export const inputTooLong = (name, limit) =>
  tooLong(`${name}: the input`, limit, "read it with lines(), byteLines() or chunks()");

/** @param {string} name @param {number} line @param {number} limit */
export const lineTooLong = (name, line, limit) =>
  tooLong(
    `${name}: line ${line}`,
    limit,
    "read it with chunks(), and stop after the chunk that ends with the line's ending",
  );

/** The encodings of UTF-16, by the first two bytes of a file that has a byte order mark. */
const MARKED = new Map([
  ["255,254", "utf-16le"],
  ["254,255", "utf-16be"],
]);

/**
 * @param {import("./source.js").Source} source
 * @param {number} line
 * @param {string} encoding
 * @param {Uint8Array} bytes They start where the line does.
 */
export function invalidText({ name, isWindowsConsole }, line, encoding, bytes) {
  // Windows-1252 accepts any bytes, so advising it for such a file would hide the fault.
  const marked = line === 1 && MARKED.get(bytes.subarray(0, 2).join());
  const example =
    marked && marked !== encoding
      ? `which its byte order mark gives as { encoding: "${marked}" }`
      : 'such as { encoding: "windows-1252" }';
  const expected = encoding.startsWith("utf-") ? encoding.toUpperCase() : encoding;
  const advice = isWindowsConsole()
    ? "A blocking call gets typed text in the code page of the Windows console, so use for await. You can also pass"
    : "Pass";
  const message =
    `${name}: line ${line} is not valid ${expected}. ${advice} the input's encoding, ${example}. ` +
    "Or pass { fatal: false } to replace invalid bytes with U+FFFD, or read the bytes unchanged with byteLines().";
  return Object.assign(new Error(message), { code: "ERR_INPUT_INVALID_TEXT" });
}
