import { loadLibc } from "../../../node/libc.js";
import { bytesHeld, F_SETPIPE_SZ, O_NONBLOCK, POLLOUT } from "../../../shared/sys/libc.js";
import { messageOf } from "../../base/errors.js";

function bind() {
  if (process.env.YES_PORTS_SYSTEM === "posix") return "this needs Linux";
  try {
    return loadLibc(
      /** @type {const} */ ({
        cfmakeraw: ["buffer"],
        posix_fadvise: ["int", "size", "size", "int"],
        ptsname_r: ["int", "buffer", "size"],
        tcgetattr: ["int", "buffer"],
        tcsetattr: ["int", "int", "buffer"],
        unlockpt: ["int"],
      }),
    );
  } catch (error) {
    return messageOf(error);
  }
}

const binding = bind();

/** The Node port's FFI, with what the benchmarks need besides. Linux only. */
export const libc = typeof binding === "string" ? undefined : binding;
export const whyNoLibc = typeof binding === "string" ? binding : "";

/** @param {number} fd A write end. */
export const isFull = (fd) => libc?.poll(Int32Array.of(fd, POLLOUT), 1n, 0) === 0;

/** @param {number} fd Either end of a pipe. @returns {number} The bytes that are waiting in it. */
export const bytesIn = (fd) => (libc ? bytesHeld(libc, fd) : 0);

/** @param {number} fd A pipe. It grows to 1 MiB, which is the most that Linux gives an ordinary user. */
export const enlargePipe = (fd) => void libc?.fcntl(fd, F_SETPIPE_SZ, 2 ** 20);

const F_GETFL = 3;

/** @param {number} fd @returns {boolean | undefined} */
export const isNonBlocking = (fd) => libc && (libc.fcntl(fd, F_GETFL, 0) & O_NONBLOCK) !== 0;
