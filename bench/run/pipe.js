import { execFileSync } from "node:child_process";
import { closeSync, constants, openSync, rmSync } from "node:fs";
import { join } from "node:path";
import { F_GETPIPE_SZ, O_CLOEXEC, O_NONBLOCK, POLLOUT } from "../../shared/libc.js";
import { scratchFolder } from "./processes.js";
import { libc } from "./system-calls.js";

const F_SETFL = 4;

/** @type {string | undefined} */
let folder;

/**
 * A real pipe; child_process's "pipe" is a socket. A named one is the second choice, because each
 * write to it also updates a file's time stamp.
 * @returns {{ read: number, write: number }}
 */
export function openPipe() {
  const ends = new Int32Array(2);
  if (libc?.pipe2(ends, O_CLOEXEC) === 0) return { read: Number(ends[0]), write: Number(ends[1]) };

  folder ??= scratchFolder();
  const path = join(folder, "pipe");
  execFileSync("mkfifo", [path]);
  const read = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const write = openSync(path, constants.O_WRONLY);
  rmSync(path);
  return { read, write };
}

/** @param {number} fd */
export function capacityOf(fd) {
  const bytes = libc?.fcntl(fd, F_GETPIPE_SZ, 0) ?? -1;
  return bytes > 0 ? bytes : null;
}

/** @param {number} fd */
export const makeNonBlocking = (fd) => libc?.fcntl(fd, F_SETFL, O_NONBLOCK);

/** @param {number} fd The write end. */
export const isFull = (fd) => libc?.poll(Int32Array.of(fd, POLLOUT), 1n, 0) === 0;

export function defaultCapacity() {
  const { read, write } = openPipe();
  const bytes = capacityOf(read);
  closeSync(read);
  closeSync(write);
  return bytes;
}
