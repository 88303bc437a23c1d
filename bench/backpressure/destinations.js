// Where the program under test writes, and this process's end of it.
import { closeSync, constants, fstatSync, openSync, readSync, rmSync } from "node:fs";
import { codeOf } from "../../shared/errors.js";
import { isFull, makeNonBlocking, openPipe } from "../run/pipe.js";

/** Most that one `take` reads, so that a fast writer cannot keep the probe from its other duties. */
const GULP = 4 * 2 ** 20;
const buffer = Buffer.alloc(256 * 1024);

/** @typedef {NonNullable<typeof import("../run/system-calls.js").libc>} Libc */
/** @typedef {"pipe" | "terminal" | "file"} Kind */

/**
 * @typedef {object} Destination
 * @property {number} fd The program's stdout.
 * @property {() => number} take Reads what is waiting, and returns the count.
 * @property {() => boolean} isFull
 * @property {() => void} leave
 * @property {boolean} [gone] The reader has left.
 * @property {() => void} close
 */

/** @param {Libc} libc @returns {{ read: number, write: number }} */
export function openTerminal(libc) {
  const flags = constants.O_RDWR | constants.O_NOCTTY;
  const read = openSync("/dev/ptmx", flags);
  const name = Buffer.alloc(128);
  if (libc.unlockpt(read) !== 0 || libc.ptsname_r(read, name, BigInt(name.length)) !== 0) {
    throw new Error("cannot open a pseudo-terminal");
  }
  const write = openSync(name.subarray(0, name.indexOf(0)), flags);
  // Raw, so that the terminal adds no carriage returns to the count.
  const settings = Buffer.alloc(128);
  libc.tcgetattr(write, settings);
  libc.cfmakeraw(settings);
  libc.tcsetattr(write, 0, settings);
  return { read, write };
}

/** @param {{ read: number, write: number }} ends @returns {Destination} */
function channel({ read, write }) {
  makeNonBlocking(read);
  let open = true;
  function leave() {
    if (open) closeSync(read);
    open = false;
  }
  return {
    fd: write,
    take() {
      let taken = 0;
      try {
        for (let count = 1; open && count > 0 && taken < GULP; taken += count)
          count = readSync(read, buffer);
      } catch (error) {
        if (codeOf(error) !== "EAGAIN") throw error;
      }
      return taken;
    },
    isFull: () => isFull(write),
    leave,
    get gone() {
      return !open;
    },
    close() {
      leave();
      closeSync(write);
    },
  };
}

/** @param {string} path @returns {Destination} */
function file(path) {
  const fd = openSync(path, "w");
  rmSync(path);
  let seen = 0;
  return {
    fd,
    take() {
      const before = seen;
      seen = fstatSync(fd).size;
      return seen - before;
    },
    isFull: () => false,
    leave() {},
    close: () => closeSync(fd),
  };
}

/** @param {Kind} kind @param {Libc} libc @param {string} path For a file. */
export function openDestination(kind, libc, path) {
  if (kind === "file") return file(path);
  return channel(kind === "pipe" ? openPipe() : openTerminal(libc));
}
