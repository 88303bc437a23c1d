// Where the program under test writes, and this process's end of it.
import { closeSync, fstatSync, openSync, readSync, rmSync } from "node:fs";
import { codeOf } from "../../shared/sys/errors.js";
import { CHANNELS } from "../harness/channels.js";
import { isFull } from "../harness/system/libc.js";

/** Most that one `take` reads, so that a fast writer cannot keep the probe from its other duties. */
const MOST_PER_TAKE = 4 * 2 ** 20;
const buffer = Buffer.alloc(256 * 1024);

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

/** @param {import("../harness/system/index.js").Channel} ends @returns {Destination} */
function channel({ read, write }) {
  read.setNonBlocking();
  let open = true;
  function leave() {
    read.close();
    open = false;
  }
  return {
    fd: write.fd,
    take() {
      let taken = 0;
      try {
        for (let count = 1; open && count > 0 && taken < MOST_PER_TAKE; taken += count)
          count = readSync(read.fd, buffer);
      } catch (error) {
        if (codeOf(error) !== "EAGAIN") throw error;
      }
      return taken;
    },
    isFull: () => isFull(write.fd),
    leave,
    get gone() {
      return !open;
    },
    close() {
      leave();
      write.close();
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

/** @param {Kind} kind @param {string} path For a file. */
export const openDestination = async (kind, path) =>
  kind === "file" ? file(path) : channel(await CHANNELS[kind]());
