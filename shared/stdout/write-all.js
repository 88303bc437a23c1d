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

/** @param {number} attempt */
function backOff(attempt) {
  if (attempt < QUICK_RETRIES) return;
  sleep(Math.min(FIRST_WAIT_MS * 2 ** (attempt - QUICK_RETRIES), LONGEST_WAIT_MS));
}

/**
 * @param {Write} write
 * @param {Uint8Array} bytes
 */
export function writeAll(write, bytes) {
  for (let sent = 0, attempt = 0; sent < bytes.length; ) {
    try {
      const count = write(sent === 0 ? bytes : bytes.subarray(sent));
      sent += count;
      if (count > 0) attempt = 0;
      else backOff(attempt++);
    } catch (error) {
      waitToRetry(error, attempt++);
    }
  }
}
