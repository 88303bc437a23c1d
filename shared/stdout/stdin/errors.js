// The errors that reading can give. Each has the input's name as its `path`, and at the start of its message.

/**
 * Bun gives every error a `line` of the source code, which would pass for a line of the input.
 * @template {object} Failure @param {Failure} error @param {number} [line]
 */
export const withLine = (error, line) =>
  Object.defineProperty(error, "line", {
    value: line,
    writable: true,
    configurable: true,
    enumerable: line !== undefined,
  });

/**
 * @param {ErrorConstructor} Kind
 * @param {string} path
 * @param {string} message
 * @param {{ code: string, line?: number | undefined }} details
 * @param {ErrorOptions} [options]
 */
const inputError = (Kind, path, message, { code, line }, options) =>
  withLine(Object.assign(new Kind(`${path}: ${message}`, options), { code, path }), line);

/** @param {string} name @param {unknown} cause The runtime's error, which does not say what was being read. */
export function readFailure(name, cause) {
  const { message = String(cause), code } = Object(cause);
  return inputError(Error, name, message, { code }, { cause });
}

/** @param {string} name */
export const busy = (name) =>
  inputError(
    Error,
    name,
    "cannot block for input while a for await loop or a promise is waiting for it",
    { code: "ERR_INPUT_BUSY" },
  );

/** @param {string} name */
export const asyncOnly = (name) =>
  inputError(
    TypeError,
    name,
    "a blocking call cannot read a stream; use for await, or promises.line(), promises.bytes() or promises.text()",
    { code: "ERR_INPUT_ASYNC_ONLY" },
  );

/** @param {string} name @param {string} kind The chunk's type. */
export function notBytes(name, kind) {
  const advice =
    kind === "String" ? " Give the stream no encoding, so that it keeps its bytes." : "";
  const message = `each chunk must be a Buffer or a Uint8Array, but one is of type ${kind}.${advice}`;
  return inputError(TypeError, name, message, { code: "ERR_INPUT_NOT_BYTES" });
}

/** @param {string} name @param {number} length @param {number} count */
export const truncated = (name, length, count) =>
  inputError(
    Error,
    name,
    `the input ended after ${length} of the ${count} bytes that were wanted`,
    {
      code: "ERR_INPUT_TRUNCATED",
    },
  );

/** @param {string} name @param {number} limit In bytes. @param {string} advice @param {number} [line] */
function tooLong(name, limit, advice, line) {
  const subject = line ? `line ${line}` : "the input";
  const message = `${subject} is longer than the limit of ${limit / 2 ** 20} MiB; ${advice}`;
  return inputError(RangeError, name, message, { code: "ERR_INPUT_TOO_LONG", line });
}

/** @param {string} name @param {number} limit */
export const inputTooLong = (name, limit) =>
  tooLong(name, limit, "read it with lines(), byteLines() or chunks()");

/** @param {string} name @param {number} line @param {number} limit */
export const lineTooLong = (name, line, limit) =>
  tooLong(
    name,
    limit,
    "read it with chunks(), and stop after the chunk that ends with the line's ending",
    line,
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
    `line ${line} is not valid ${expected}. ${advice} the input's encoding, ${example}. ` +
    "Or pass { fatal: false } to replace invalid bytes with U+FFFD, or read the bytes unchanged with byteLines().";
  return inputError(Error, name, message, { code: "ERR_INPUT_INVALID_TEXT", line });
}
