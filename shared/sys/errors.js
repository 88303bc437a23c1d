/**
 * What a write can fail with: Linux's number and glibc's wording, which GNU yes prints.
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
export const numberOf = (code) => Number(SYSTEM_ERRORS[code]?.[0]);

/** @param {unknown} errno */
const nameOf = (errno) => Object.keys(SYSTEM_ERRORS).find((c) => SYSTEM_ERRORS[c]?.[0] === errno);

/**
 * An errno from FFI, in the shape that the runtimes throw.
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
 * The cause in one line, without the runtime's decoration.
 * @param {unknown} error
 */
export function describe(error) {
  const known = SYSTEM_ERRORS[codeOf(error) ?? ""];
  return known?.[1] ?? String(Object(error).message).replace(/( \(os error \d+\)|\n).*/s, "");
}
