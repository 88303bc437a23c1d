// Reads the result of a C call. Only koffi saves errno; under the other FFIs the JavaScript engine
// can overwrite it before it is read. V8 leaves ENOENT there when it first waits for a lock.

import { numberOf } from "./errors.js";

const EINTR = numberOf("EINTR");
const EIO = numberOf("EIO");
export const EBADF = numberOf("EBADF");
export const EAGAIN = numberOf("EAGAIN");
const ENOSPC = numberOf("ENOSPC");
const EPIPE = numberOf("EPIPE");
const ETIMEDOUT = numberOf("ETIMEDOUT");
/** ENOTSOCK, on x86-64 and arm64. */
const FIRST_NETWORK_ERROR = 88;
const ENETDOWN = numberOf("ENETDOWN");
const EHOSTUNREACH = numberOf("EHOSTUNREACH");

/**
 * The output itself has failed, not just one way of writing to it. A socket reports that only once.
 * @param {number} errno
 */
export const isOutputError = (errno) =>
  errno === EPIPE || errno === EBADF || (errno >= ENETDOWN && errno <= EHOSTUNREACH);

/** A sandbox can answer EINTR for ever; no real signal comes this many times in a row. */
export const MAX_RETRIES = 100;

/**
 * An engine's own calls (open, mmap, futex) do not give these errors, and a file or socket may
 * report one only once. A false EAGAIN costs no more than a retry.
 * @param {number} errno
 */
const isTrusted = (errno) =>
  errno === EAGAIN ||
  errno === EPIPE ||
  errno === EIO ||
  errno === ENOSPC ||
  (errno >= FIRST_NETWORK_ERROR && errno !== ETIMEDOUT);

/**
 * Makes a call again when a signal interrupts it, or until it fails twice for the same reason.
 * A call that failed has moved no bytes, so this repeats none.
 * @param {{ errno: () => number }} libc
 * @param {() => number} call
 * @returns {number} The result, or minus errno.
 */
export function resultOrErrno(libc, call) {
  for (let retries = 0, last = 0; ; retries++) {
    const result = call();
    if (result >= 0) return result;
    const errno = libc.errno();
    const certain = isTrusted(errno) || (errno === last && errno !== EINTR);
    if (certain || retries === MAX_RETRIES) return -errno || result;
    last = errno;
  }
}
