// Exact writes: every byte once and in order, whatever the descriptor takes at a time.

/**
 * One write(2). It may take fewer bytes than offered, and keeps none of them after it returns.
 * When it throws, a retry with the same bytes must continue the output exactly.
 * @typedef {(bytes: Uint8Array) => number} Write
 */

/** Retries before the first sleep: a busy reader makes room sooner than a sleep can end. */
const QUICK_RETRIES = 8;
const FIRST_WAIT_MS = 0.02;
/** Keeps a stalled reader's cost far below 1% of a core, and its resumption prompt. */
const LONGEST_WAIT_MS = 50;

const neverSignalled = new Int32Array(new SharedArrayBuffer(4));

/** @param {number} milliseconds */
function sleep(milliseconds) {
  Atomics.wait(neverSignalled, 0, 0, milliseconds);
}

/**
 * Waits out a full non-blocking descriptor, without FFI's poll(). Rethrows any real failure.
 * @param {unknown} error
 * @param {number} attempt Writes in a row that have already failed.
 */
export function waitToRetry(error, attempt) {
  const { code, message } = Object(error);
  // Deno gives EINTR no code.
  if (code !== "EAGAIN" && code !== "EINTR" && !/\(os error 4\)/.test(message)) throw error;
  backOff(attempt);
}

/** What a shell shows for death by SIGPIPE. */
export const BROKEN_PIPE_STATUS = 141;
/** Node 20 on Windows says EOF if the write was blocked, and a socket on macOS says ENOTCONN. */
const READER_LEFT = ["EPIPE", "ECONNRESET", "EOF", "ENOTCONN"];

/** @param {unknown} error From a write. Deno on Windows gives it a name, and no code. */
export const readerHasLeft = (error) =>
  READER_LEFT.includes(Object(error).code) || Object(error).name === "BrokenPipe";

/**
 * For a Windows console, where fs.writeSync shows each byte as a character of the code page, or at
 * best garbles a character that is split between two writes.
 * @param {{ write(text: string): unknown, errored: unknown, on(event: "error", listener: () => void): unknown }} terminal
 *   A tty.WriteStream, which converts, and has written when it returns.
 * @param {{ decode(bytes: Uint8Array, options: { stream: boolean }): string }} decoder A TextDecoder.
 * @returns {Write}
 */
export function consoleWrite(terminal, decoder) {
  terminal.on("error", () => {});
  return (bytes) => {
    terminal.write(decoder.decode(bytes, { stream: true }));
    if (terminal.errored) throw terminal.errored;
    return bytes.length;
  };
}

/** @param {number} attempt */
function backOff(attempt) {
  if (attempt < QUICK_RETRIES) return;
  sleep(Math.min(FIRST_WAIT_MS * 2 ** (attempt - QUICK_RETRIES), LONGEST_WAIT_MS));
}

/** The runtimes refuse a write of 2 GiB. */
const LARGEST_WRITE = 2 ** 30;

/**
 * Waits until the descriptor takes something.
 * @param {Write} write
 * @param {Uint8Array} bytes Not empty.
 * @returns {number} How many it took.
 */
export function writeSome(write, bytes) {
  const offered = bytes.length > LARGEST_WRITE ? bytes.subarray(0, LARGEST_WRITE) : bytes;
  for (let attempt = 0; ; attempt++) {
    try {
      const count = write(offered);
      if (count > 0) return count;
      backOff(attempt);
    } catch (error) {
      waitToRetry(error, attempt);
    }
  }
}

/**
 * @param {Write} write
 * @param {Uint8Array} bytes
 */
export function writeAll(write, bytes) {
  for (let sent = 0; sent < bytes.length; )
    sent += writeSome(write, sent === 0 ? bytes : bytes.subarray(sent));
}

/** The capacity of Deno's LineWriter. */
export const LINE_BUFFER = 1024;
/** A default pipe. Each call searches all that it is offered for a newline, however little is taken. */
const LARGEST_PIECE = 64 * 1024;
const NEWLINE = 0x0a;
const NOTHING = new Uint8Array(0);

/**
 * Rust's LineWriter stands between Deno and its stdout. Each call is a write and then a flush of its
 * buffer, so EAGAIN hides how much was taken. This offers only pieces for which the answer is certain.
 * @param {Write} writeSync Deno.stdout.writeSync.
 * @param {() => number} atomicBytes The most that the descriptor takes whole or not at all. 1 is
 *   always true, and costs two calls a line.
 * @returns {Write}
 */
export function exactWriteThroughLineWriter(writeSync, atomicBytes) {
  /** @param {Uint8Array} piece Short, with no newline: it is in the buffer even if the call throws. */
  function writeBuffered(piece) {
    for (let attempt = 0; ; attempt++) {
      try {
        writeSync(attempt === 0 ? piece : NOTHING);
        return piece.length;
      } catch (error) {
        waitToRetry(error, attempt);
      }
    }
  }

  return (all) => {
    const atomic = atomicBytes();
    if (atomic === Infinity) return writeSync(all);
    const bytes = all.length > LARGEST_PIECE ? all.subarray(0, LARGEST_PIECE) : all;
    // Whole lines go straight to the descriptor, and leave nothing in the buffer.
    const lines = bytes.lastIndexOf(NEWLINE, atomic - 1) + 1;
    if (lines > 0) return writeSync(lines === bytes.length ? bytes : bytes.subarray(0, lines));
    const end = bytes.indexOf(NEWLINE);
    const piece = end < 0 ? bytes : bytes.subarray(0, end);
    // A long piece bypasses the buffer, so its count is true.
    return piece.length >= LINE_BUFFER ? writeSync(piece) : writeBuffered(piece);
  };
}
