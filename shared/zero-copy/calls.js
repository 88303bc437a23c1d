import { describe, systemError } from "../errors.js";
import { EINTR, FIONREAD } from "../libc.js";

/** @typedef {import("../libc.js").Libc} Libc */

/** A sandbox can answer EINTR for ever; no real signal comes this many times in a row. */
export const MAX_INTERRUPTS = 100;

/**
 * Makes a call again when a signal interrupts it.
 * @param {Libc} libc
 * @param {() => number} call
 */
export function uninterrupted(libc, call) {
  let result = call();
  for (let i = 0; result < 0 && libc.errno() === EINTR && i < MAX_INTERRUPTS; i++) result = call();
  return result;
}

/** @param {string} call @param {number} errno */
export const failure = (call, errno) => `${call}: ${describe(systemError(errno))}`;

const count = new Int32Array(1);

/**
 * @param {Libc} libc
 * @param {number} fd
 * @returns {number} The bytes waiting in a pipe, or 0 if the kernel will not say.
 */
export function bytesHeld(libc, fd) {
  return libc.ioctl(fd, FIONREAD, count) < 0 ? 0 : Number(count[0]);
}
