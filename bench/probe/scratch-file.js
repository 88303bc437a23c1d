// A file that a program under test writes to, and that the probe reads back.

import { closeSync, fstatSync, openSync, readSync, rmSync } from "node:fs";
import { join } from "node:path";
import { sharedScratch } from "../process/cleanup.js";
import { KEPT_BYTES, startCapture } from "./capture.js";

/** @import { Output } from "./capture.js" */

const buffer = Buffer.alloc(256 * 1024);
let serial = 0;

export function openScratchFile() {
  const path = join(sharedScratch(), `session-${serial++}`);
  const fd = openSync(path, "a+");
  const size = () => fstatSync(fd).size;
  return {
    path,
    fd,
    size,
    /** @param {boolean} whole False if the program was stopped, in which case only the start of its output is read. @returns {Output} */
    capture(whole) {
      const bytes = size();
      const capture = startCapture();
      const length = whole ? bytes : Math.min(bytes, KEPT_BYTES);
      for (let at = 0; at < length; at += buffer.length)
        capture.add(buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, at)));
      return { ...capture.result(), bytes };
    },
    remove() {
      closeSync(fd);
      rmSync(path, { force: true });
    },
  };
}
