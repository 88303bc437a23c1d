import { describe, systemError } from "../../../sys/errors.js";
import { FIONREAD } from "../../../sys/libc.js";

/** @typedef {import("../../../sys/libc.js").Libc} Libc */

/** @param {string} call @param {number} errno */
export const callError = (call, errno) => new Error(`${call}: ${describe(systemError(errno))}`);

const count = new Int32Array(1);

/**
 * @param {Libc} libc
 * @param {number} fd
 * @returns {number} The bytes waiting in a pipe, or 0 if the kernel will not say.
 */
export function bytesHeld(libc, fd) {
  return libc.ioctl(fd, FIONREAD, count) < 0 ? 0 : Number(count[0]);
}
