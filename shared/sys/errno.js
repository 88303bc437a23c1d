// This file names and words errno values, and gets them from a thrown error or a failed C call.

/**
 * Each error that a write can fail with has Linux's number, and glibc's wording, which GNU yes
 * prints.
 * @type {Record<string, [number, string]>}
 */
const SYSTEM_ERRORS = {
  EPERM: [1, "Operation not permitted"],
  ENOENT: [2, "No such file or directory"],
  EINTR: [4, "Interrupted system call"],
  EIO: [5, "Input/output error"],
  ENXIO: [6, "No such device or address"],
  EBADF: [9, "Bad file descriptor"],
  EAGAIN: [11, "Resource temporarily unavailable"],
  ENOMEM: [12, "Cannot allocate memory"],
  EACCES: [13, "Permission denied"],
  EBUSY: [16, "Device or resource busy"],
  ENODEV: [19, "No such device"],
  EINVAL: [22, "Invalid argument"],
  ENFILE: [23, "Too many open files in system"],
  EMFILE: [24, "Too many open files"],
  EFBIG: [27, "File too large"],
  ENOSPC: [28, "No space left on device"],
  EROFS: [30, "Read-only file system"],
  EPIPE: [32, "Broken pipe"],
  ENOSYS: [38, "Function not implemented"],
  EDESTADDRREQ: [89, "Destination address required"],
  EMSGSIZE: [90, "Message too long"],
  ENETDOWN: [100, "Network is down"],
  ENETUNREACH: [101, "Network is unreachable"],
  ECONNABORTED: [103, "Software caused connection abort"],
  ECONNRESET: [104, "Connection reset by peer"],
  ENOBUFS: [105, "No buffer space available"],
  ENOTCONN: [107, "Transport endpoint is not connected"],
  ETIMEDOUT: [110, "Connection timed out"],
  ECONNREFUSED: [111, "Connection refused"],
  EHOSTUNREACH: [113, "No route to host"],
  ESTALE: [116, "Stale file handle"],
  EDQUOT: [122, "Disk quota exceeded"],
};

/** @param {string} code Such as "EAGAIN". */
const numberOf = (code) => /** @type {[number, string]} */ (SYSTEM_ERRORS[code])[0];

/** @param {unknown} errno */
const nameOf = (errno) => Object.keys(SYSTEM_ERRORS).find((c) => SYSTEM_ERRORS[c]?.[0] === errno);

/**
 * Turns an errno from FFI into an error with a `code`, like those that the runtimes throw.
 * @param {number} errno
 */
export const systemError = (errno) =>
  Object.assign(new Error(`Unknown error ${errno}`), { code: nameOf(errno) });

/** @param {string} call @param {number} errno 0 if the call moved no bytes, and gave no reason. */
export const callError = (call, errno) =>
  new Error(`${call}: ${errno ? describe(systemError(errno)) : "no progress"}`);

/**
 * @param {unknown} error
 * @returns {string | undefined} Such as "EAGAIN".
 */
export function codeOf(error) {
  const { code, errno, message } = Object(error);
  if (code in SYSTEM_ERRORS) return code;
  // libuv has no name for EDQUOT, nor Deno for EINTR, but both still give the number.
  return nameOf(-errno || Number(/\(os error (\d+)\)/.exec(message)?.[1]));
}

/**
 * Returns the cause of an error in one line, without the text that the runtime adds.
 * @param {unknown} error
 */
export function describe(error) {
  const known = SYSTEM_ERRORS[codeOf(error) ?? ""];
  return known?.[1] ?? String(Object(error).message).replace(/( \(os error \d+\)|\n).*/s, "");
}

const EINTR = numberOf("EINTR");
const EIO = numberOf("EIO");
export const EBADF = numberOf("EBADF");
export const EAGAIN = numberOf("EAGAIN");
const ENOSPC = numberOf("ENOSPC");
export const EPIPE = numberOf("EPIPE");
const ETIMEDOUT = numberOf("ETIMEDOUT");
/** The network errors start at ENOTSOCK, which has this number on x86-64 and arm64. */
const FIRST_NETWORK_ERROR = 88;
const ENETDOWN = numberOf("ENETDOWN");
const EHOSTUNREACH = numberOf("EHOSTUNREACH");

/**
 * Returns true if the output itself has failed, so that another way of writing would not help. A
 * socket reports such an error only once, so the caller must not drop it.
 * @param {number} errno
 */
export const isOutputError = (errno) =>
  errno === EPIPE || errno === EBADF || (errno >= ENETDOWN && errno <= EHOSTUNREACH);

/**
 * Retries are limited because a sandbox can answer EINTR for ever. Real signals never come this
 * many times in a row.
 */
export const MAX_RETRIES = 100;

/**
 * Returns true for an errno that is believed at once. The JavaScript engine's own calls (open, mmap
 * and futex) do not leave these errors, and a file or socket may report one only once. The
 * exception is EAGAIN, but believing a false EAGAIN costs no more than a retry.
 * @param {number} errno
 */
const isTrusted = (errno) =>
  errno === EAGAIN ||
  errno === EPIPE ||
  errno === EIO ||
  errno === ENOSPC ||
  (errno >= FIRST_NETWORK_ERROR && errno !== ETIMEDOUT);

/**
 * Makes a C call, and finds out why it failed. Only koffi saves errno. Under the other FFIs the
 * JavaScript engine can overwrite errno before it is read: V8 leaves ENOENT there when it first
 * waits for a lock. So a failed call is repeated until it fails twice for the same reason, other
 * than EINTR. Repeating is safe, because a failed call has moved no bytes.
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
