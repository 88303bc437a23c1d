// Saves a program's input as a file that every run can open afresh.
import {
  closeSync,
  createReadStream,
  fstatSync,
  openSync,
  readSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { BadInput, causeOf } from "../base/errors.js";
import { size } from "../base/numbers.js";
import { interruption, sharedScratch } from "./cleanup.js";
import { whyFull } from "./disk.js";

/** @import { Readable } from "node:stream" */

const MOST_BYTES = 256 * 2 ** 20;
/**
 * Seconds to wait for input. A CI runner or a parent process often leaves stdin open and never
 * writes; `child_process` does so with a socket.
 */
const SILENCE = { socket: 1, pipe: 5, afterSome: 60 };

/**
 * @param {Readable} stream
 * @param {number} firstWait Seconds.
 * @returns {Promise<{ path: string | undefined, silent: boolean }>}
 */
function save(stream, firstWait) {
  const path = join(sharedScratch(), "input");
  let bytes = 0;
  /** @type {NodeJS.Timeout | undefined} */
  let timer;
  return new Promise((done, fail) => {
    timer = setTimeout(() => done({ path: undefined, silent: true }), firstWait * 1000);
    interruption.addEventListener("abort", () => fail(interruption.reason));
    stream
      .on("error", fail)
      .on("end", () => done({ path: bytes > 0 ? path : undefined, silent: false }));
    stream.on("data", (chunk) => {
      clearTimeout(timer);
      timer = setTimeout(
        fail,
        SILENCE.afterSome * 1000,
        new Error(`it was silent for ${SILENCE.afterSome} s, and did not end`),
      );
      bytes += chunk.length;
      try {
        if (bytes > MOST_BYTES)
          throw new Error(`it is over ${size(MOST_BYTES)}; put it in a file, and use --stdin`);
        writeFileSync(path, chunk, { flag: "a" });
      } catch (error) {
        stream.destroy(/** @type {Error} */ (error));
      }
    });
  }).finally(() => {
    clearTimeout(timer);
    stream.destroy();
  });
}

/**
 * @param {string | undefined} named From --stdin.
 * @param {{ piped: boolean }} how Whether this process's own stdin counts, without --stdin.
 * @returns {Promise<{ path?: string | undefined, named?: string, notes: string[] }>}
 */
export async function prepareInput(named, { piped }) {
  const isOurs = named === undefined || named === "-" || named === "/dev/stdin";
  try {
    if (!isOurs) {
      // A pipe, as from <(...), can be read only once.
      if (!statSync(named).isFile())
        return { path: (await save(createReadStream(named), SILENCE.afterSome)).path, notes: [] };
      closeSync(openSync(named, "r"));
      return { path: named, named, notes: [] };
    }
    const status = fstatSync(0);
    if (named === undefined && (!piped || status.isCharacterDevice())) return { notes: [] };
    const wait = named ? SILENCE.afterSome : status.isSocket() ? SILENCE.socket : SILENCE.pipe;
    const { path, silent } = await save(process.stdin, wait);
    return {
      path,
      notes: silent
        ? [
            `Nothing came on stdin in ${wait} s, so it was given no input. To wait longer, use --stdin -.`,
          ]
        : [],
    };
  } catch (error) {
    interruption.throwIfAborted();
    const full = Object(error).code === "ENOSPC" && whyFull(sharedScratch());
    if (full) throw new BadInput(`cannot save the input: ${full}`);
    throw new BadInput(`cannot read ${isOurs ? "the input" : named}: ${causeOf(error)}`);
  }
}

/** @param {string} file @param {string} option */
export function requireReadable(file, option) {
  try {
    const fd = openSync(file, "r");
    readSync(fd, Buffer.alloc(1));
    closeSync(fd);
  } catch (error) {
    throw new BadInput(`${option}: cannot read ${file}: ${causeOf(error)}`);
  }
}
