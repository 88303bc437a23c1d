// This file describes the C functions that the ports call. Each port binds them with its own FFI.

import { EAGAIN, EBADF, MAX_RETRIES, resultOrErrno } from "./errno.js";

export const LIBRARY = "libc.so.6";

/** @typedef {"int" | "size" | "buffer"} CType */

/** Every result is read as an int: no transfer here comes near 2 GiB. */
export const SIGNATURES = /** @type {const} */ ({
  close: ["int"],
  fcntl: ["int", "int", "int"],
  getpagesize: [],
  getsockopt: ["int", "int", "int", "buffer", "buffer"],
  ioctl: ["int", "size", "buffer"],
  pipe2: ["buffer", "int"],
  poll: ["buffer", "size", "int"],
  prctl: ["int", "size", "size", "size", "size"],
  read: ["int", "buffer", "size"],
  setsockopt: ["int", "int", "int", "buffer", "int"],
  socketpair: ["int", "int", "int", "buffer"],
  splice: ["int", "size", "int", "size", "size", "int"],
  tee: ["int", "int", "size", "int"],
  usleep: ["int"],
  write: ["int", "buffer", "size"],
});

// These values hold on x86-64 and arm64; some other architectures number them differently.
export const STDOUT = 1;
export const O_NONBLOCK = 0o4000;
export const O_CLOEXEC = 0o2000000;
export const F_SETPIPE_SZ = 1031;
export const F_GETPIPE_SZ = 1032;
const FIONREAD = 0x541bn;
export const SPLICE_F_NONBLOCK = 2;
export const AF_UNIX = 1;
export const SOCK_STREAM = 1;
export const POLLOUT = 4;

/** @typedef {{ int: number, size: bigint, buffer: Uint8Array | Int32Array }} JsTypes */
/**
 * @template {readonly CType[]} Parameters
 * @typedef {{ -readonly [I in keyof Parameters]: JsTypes[Parameters[I]] }} Arguments
 */
/** @typedef {Record<string, readonly CType[]>} Signatures */
/**
 * A failed call returns -1. To learn why, make it through `resultOrErrno`.
 * @template {Signatures} S
 * @typedef {{ [Name in keyof S]: (...args: Arguments<S[Name]>) => number }
 *   & { name: string, errno: () => number }} Bound
 */
/** @typedef {Bound<typeof SIGNATURES>} Libc */

/** A port describes its runtime's foreign function interface (FFI) with this object.
 * @typedef {object} Ffi
 * @property {string} name
 * @property {string} platform Such as "linux-x64".
 * @property {(signatures: Signatures) => { functions: object, errno: () => number }} open
 */

/**
 * @template {Signatures} S
 * @template {string} Name
 * @template Definition
 * @param {S} signatures
 * @param {Record<CType, Name>} names What one FFI calls the three types.
 * @param {(parameters: Name[], symbol: string) => Definition} define
 * @returns {Record<string, Definition>}
 */
export function translate(signatures, names, define) {
  return Object.fromEntries(
    Object.entries(signatures).map(([symbol, types]) => [
      symbol,
      define(
        types.map((type) => names[type]),
        symbol,
      ),
    ]),
  );
}

/**
 * @template {Signatures} S
 * @param {Ffi} ffi
 * @param {S} signatures
 * @returns {Bound<S> & Pick<Libc, "close">}
 */
export function bindLibc({ name, platform, open }, signatures) {
  if (!/^linux-(x64|x86_64|arm64|aarch64)$/.test(platform)) {
    throw new Error(`this needs Linux on x86-64 or arm64, not ${platform}`);
  }
  const { functions, errno } = open({ close: SIGNATURES.close, ...signatures });
  const libc = /** @type {Bound<S> & Pick<Libc, "close">} */ ({ ...functions, name, errno });
  // The FFI APIs still change between releases, so a binding is used only if a known call gives the
  // known answer.
  const works = () => resultOrErrno(libc, () => libc.close(-1)) === -EBADF;
  // The call gets a second try, because the engine may have overwritten errno with EAGAIN.
  if (!works() && !works()) throw new Error(`${name} does not work`);
  return libc;
}

/** This is the default fs.pipe-max-size, the most that an unprivileged process may ask for. */
const LARGEST_PIPE = 1024 * 1024;

/**
 * Asks for a larger pipe, and accepts a refusal.
 * @param {Libc} libc
 * @param {number} fd
 */
export function growPipe(libc, fd, bytes = LARGEST_PIPE) {
  if (libc.fcntl(fd, F_GETPIPE_SZ, 0) < bytes) libc.fcntl(fd, F_SETPIPE_SZ, bytes);
}

const count = new Int32Array(1);

/**
 * @param {Libc} libc
 * @param {number} fd
 * @returns {number} The bytes waiting in a pipe, or 0 if the kernel will not say.
 */
export const bytesHeld = (libc, fd) =>
  libc.ioctl(fd, FIONREAD, count) < 0 ? 0 : /** @type {number} */ (count[0]);

const writable = Int32Array.of(STDOUT, POLLOUT);

/**
 * Sleeps until stdout has room, then makes the call. Another writer may take the room first.
 * @param {Libc} libc
 * @param {() => number} call
 * @returns {number} Its result, or minus errno.
 */
export function whenWritable(libc, call) {
  let result = -EAGAIN;
  for (let i = 0; result === -EAGAIN && i < MAX_RETRIES; i++) {
    if (resultOrErrno(libc, () => libc.poll(writable, 1n, -1)) < 0) break;
    result = resultOrErrno(libc, call);
  }
  return result;
}
