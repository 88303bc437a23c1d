// Writes every byte once and in order, however few the descriptor takes at a time.

/**
 * Makes one write(2), and returns how many bytes it took. It may take fewer than it is offered, and
 * keeps none of them after it returns. After it throws, a retry with the same bytes must continue
 * the output exactly.
 * @typedef {(bytes: Uint8Array) => number} Write
 */

/** This many retries come before the first sleep, as a busy reader makes room sooner than a sleep ends. */
const QUICK_RETRIES = 8;
const FIRST_WAIT_MS = 0.02;
/** At this wait a stalled reader costs far below 1% of a core, and writing still resumes promptly. */
const LONGEST_WAIT_MS = 50;
/** The codes that mean "try again". libuv retries ENOBUFS too, which a socket gives when memory is short. */
const TEMPORARY = ["EAGAIN", "EINTR", "ENOBUFS"];
/**
 * Deno gives EINTR and ENOBUFS no code, only the system's message. A regular expression will not do
 * here: on a nearly full stack it throws a SyntaxError, which would pass for a failed write.
 */
const TEMPORARY_ON_DENO = ["(os error 4)", "No buffer space available"];
/** The runtimes refuse a write of 2 GiB. */
const LARGEST_WRITE = 2 ** 30;
/** The capacity of the buffer of Deno's stdout. */
export const DENO_BUFFER_BYTES = 1024;
/** Deno searches all that it is offered for a newline. So it is offered no more than a default pipe holds. */
const LARGEST_PIECE_FOR_DENO = 64 * 1024;
const NEWLINE = 0x0a;

/** @type {Int32Array | undefined} */
let unsignalled;

/**
 * Blocks this thread, by waiting on a cell of shared memory that nobody signals.
 * @param {number} milliseconds
 */
function sleep(milliseconds) {
  // Node can be started without SharedArrayBuffer, but WebAssembly still has shared memory then.
  unsignalled ??= new Int32Array(
    typeof SharedArrayBuffer === "function"
      ? new SharedArrayBuffer(4)
      : // @ts-ignore: some of the projects that check this file have no types for WebAssembly.
        new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer,
  );
  Atomics.wait(unsignalled, 0, 0, milliseconds);
}

/** @param {number} attempt */
function backOff(attempt) {
  if (attempt >= QUICK_RETRIES)
    sleep(Math.min(FIRST_WAIT_MS * 2 ** (attempt - QUICK_RETRIES), LONGEST_WAIT_MS));
}

/**
 * Waits before a call that failed for the moment is tried again, and rethrows any other error. It
 * sleeps for longer after each attempt, because poll(2) cannot be reached without FFI.
 * @param {unknown} error
 * @param {number} attempt How many calls in a row had failed before this one.
 */
export function waitToRetry(error, attempt) {
  const { code, message } = Object(error);
  if (!TEMPORARY.includes(code) && !TEMPORARY_ON_DENO.some((text) => `${message}`.includes(text)))
    throw error;
  backOff(attempt);
}

/** The status that a shell shows for a command that SIGPIPE killed. */
export const BROKEN_PIPE_STATUS = 141;
/**
 * Besides the usual two codes, Node 20 on Windows gives EOF if the write was blocked, and a socket
 * on macOS gives ENOTCONN, or EPROTOTYPE while its peer is closing.
 */
const READER_LEFT = ["EPIPE", "ECONNRESET", "EOF", "ENOTCONN", "EPROTOTYPE"];
/** Deno gives EPROTOTYPE no code, only the system's message. */
const READER_LEFT_ON_DENO = /^Protocol wrong type for socket/;

/**
 * Returns true if a write failed because nobody reads the other end any more.
 * @param {unknown} error
 */
export function readerHasLeft(error) {
  const { code, name, message } = Object(error);
  // Deno on Windows gives a broken pipe a name, and no code.
  return READER_LEFT.includes(code) || name === "BrokenPipe" || READER_LEFT_ON_DENO.test(message);
}

/**
 * Returns true if a write failed because the program itself closed the descriptor.
 * @param {unknown} error
 */
export const isClosed = (error) =>
  Object(error).code === "EBADF" || Object(error).name === "BadResource";

/**
 * Returns true if an error from a write is a stack overflow, which says nothing about the output.
 * Deno throws a bare message when the stack has no room to make an error.
 * @param {unknown} error
 */
export const isStackOverflow = (error) =>
  typeof error === "string" || Object(error).name === "RangeError";

/**
 * Returns a write that goes through the stream of a terminal.
 * @param {{ write(data: string | Uint8Array): unknown, errored: unknown, on(event: "error", listener: () => void): unknown }} terminal
 *   A tty.WriteStream, which has written the data when it returns.
 * @param {{ decode(bytes: Uint8Array, options: { stream: boolean }): string }} [decoder] A TextDecoder,
 *   for a Windows console. That must be given text: it shows each byte as a character of its code page.
 * @returns {Write}
 */
export function terminalWrite(terminal, decoder) {
  terminal.on("error", () => {});
  return (bytes) => {
    terminal.write(decoder?.decode(bytes, { stream: true }) ?? bytes);
    if (terminal.errored) throw terminal.errored;
    return bytes.length;
  };
}

/**
 * Waits until the descriptor takes some of the bytes, and returns how many it took.
 * @param {Write} write
 * @param {Uint8Array} bytes There must be at least one.
 */
function writeSome(write, bytes) {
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
 * Waits until the descriptor has taken all of the bytes.
 * @param {Write} write
 * @param {Uint8Array} bytes
 */
export function writeAll(write, bytes) {
  for (let sent = 0; sent < bytes.length; )
    sent += writeSome(write, sent === 0 ? bytes : bytes.subarray(sent));
}

/**
 * Writes one batch, which is as many whole lines as fit in `size` bytes. If the first line is longer
 * than that, or is unfinished, the batch is that line alone.
 * @param {Write} write
 * @param {Uint8Array} bytes
 * @param {{ sent: number }} progress Holds the offset of the batch. It is moved on after each system call,
 *   so it is right even if this function throws.
 * @param {number} end The offset after the last byte that may be written.
 * @param {number} size
 */
export function writeBatch(write, bytes, progress, end, size) {
  const start = progress.sent;
  const limit = Math.min(start + size, end);
  let stop = limit;
  while (stop > start && bytes[stop - 1] !== NEWLINE) stop--;
  if (stop === start) stop = bytes.subarray(0, end).indexOf(NEWLINE, limit) + 1 || end;
  while (progress.sent < stop)
    progress.sent += writeSome(write, bytes.subarray(progress.sent, stop));
}

/**
 * Makes one exact write to Deno's stdout. Deno writes through Rust's LineWriter, and then flushes
 * that writer's buffer. If either step fails with EAGAIN, Deno does not say how much was taken. So
 * this function offers only pieces for which the answer is certain.
 * @param {Write} writeSync Deno.stdout.writeSync.
 * @param {number} atomicBytes The size of the largest write that the descriptor takes either whole or
 *   not at all. 1 is always a safe answer, but costs two calls a line.
 * @param {Uint8Array} all
 */
export function writeThroughLineWriter(writeSync, atomicBytes, all) {
  if (atomicBytes === Infinity) return writeSync(all);
  const bytes = all.length > LARGEST_PIECE_FOR_DENO ? all.subarray(0, LARGEST_PIECE_FOR_DENO) : all;
  // Whole lines go straight to the descriptor, and leave nothing in the buffer.
  const lines = bytes.lastIndexOf(NEWLINE, atomicBytes - 1) + 1;
  if (lines > 0) return writeSync(lines === bytes.length ? bytes : bytes.subarray(0, lines));
  const end = bytes.indexOf(NEWLINE);
  const piece = end < 0 ? bytes : bytes.subarray(0, end);
  // A long piece bypasses the buffer, so its count is true.
  if (piece.length >= DENO_BUFFER_BYTES) return writeSync(piece);
  // A short piece reaches the buffer even if the call throws, so a retry only has to flush.
  for (let attempt = 0; ; attempt++) {
    try {
      writeSync(attempt === 0 ? piece : piece.subarray(0, 0));
      return piece.length;
    } catch (error) {
      waitToRetry(error, attempt);
    }
  }
}
