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

/** @type {Int32Array | undefined} */
let sharedCell;

/** Returns a cell of shared memory that nobody signals, so that a wait on it lasts until its timeout. */
export function neverSignalled() {
  // Node can be started without SharedArrayBuffer, but WebAssembly still has shared memory then.
  sharedCell ??= new Int32Array(
    typeof SharedArrayBuffer === "function"
      ? new SharedArrayBuffer(4)
      : // @ts-ignore: some of the projects that check this file have no types for WebAssembly.
        new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer,
  );
  return sharedCell;
}

/** The codes that mean "try again". libuv retries ENOBUFS too, which a socket gives when memory is short. */
const TEMPORARY = ["EAGAIN", "EINTR", "ENOBUFS"];
/** Deno gives EINTR and ENOBUFS no code, only the system's message. */
const TEMPORARY_ON_DENO = /\(os error 4\)|No buffer space available/;

/**
 * Waits before a call that failed for the moment is tried again, and rethrows any other error. It
 * sleeps for longer after each attempt, because poll(2) cannot be reached without FFI.
 * @param {unknown} error
 * @param {number} attempt How many calls in a row had failed before this one.
 */
export function waitToRetry(error, attempt) {
  const { code, message } = Object(error);
  if (!TEMPORARY.includes(code) && !TEMPORARY_ON_DENO.test(message)) throw error;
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
 * Returns a write for a Windows console. There, fs.writeSync shows each byte as a character of the
 * code page, or at best garbles a character that is split between two writes.
 * @param {{ write(text: string): unknown, errored: unknown, on(event: "error", listener: () => void): unknown }} terminal
 *   A tty.WriteStream. It converts the text for the console, and has written it when it returns.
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
  const milliseconds = Math.min(FIRST_WAIT_MS * 2 ** (attempt - QUICK_RETRIES), LONGEST_WAIT_MS);
  Atomics.wait(neverSignalled(), 0, 0, milliseconds);
}

/** The runtimes refuse a write of 2 GiB. */
const LARGEST_WRITE = 2 ** 30;

/**
 * Waits until the descriptor takes some of the bytes, and returns how many it took.
 * @param {Write} write
 * @param {Uint8Array} bytes There must be at least one.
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
 * Waits until the descriptor has taken all of the bytes.
 * @param {Write} write
 * @param {Uint8Array} bytes
 */
export function writeAll(write, bytes) {
  for (let sent = 0; sent < bytes.length; )
    sent += writeSome(write, sent === 0 ? bytes : bytes.subarray(sent));
}

/** The capacity of Deno's LineWriter. */
export const LINE_BUFFER = 1024;
/**
 * Deno searches all that it is offered for a newline, however little the descriptor takes. So it is
 * offered no more than a default pipe holds.
 */
const LARGEST_PIECE = 64 * 1024;
const NEWLINE = 0x0a;
const NOTHING = new Uint8Array(0);

/**
 * Returns an exact write for Deno's stdout. Deno writes through Rust's LineWriter, and then flushes
 * that writer's buffer. If either step fails with EAGAIN, Deno does not say how much was taken. So
 * this write offers only pieces for which the answer is certain.
 * @param {Write} writeSync Deno.stdout.writeSync.
 * @param {() => number} atomicBytes Returns the size of the largest write that the descriptor takes
 *   either whole or not at all. 1 is always a safe answer, but costs two calls a line.
 * @returns {Write}
 */
export function exactWriteThroughLineWriter(writeSync, atomicBytes) {
  /**
   * Writes a short piece that has no newline. Such a piece reaches the buffer even if the call throws,
   * so a retry only has to flush.
   * @param {Uint8Array} piece
   */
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
