// The two experiments in which this process is the reader: are the bytes right, and how soon?
import { closeSync } from "node:fs";
import { Socket } from "node:net";
import { openPipe } from "./pipe.js";
import { Child, within } from "./processes.js";
import { earlyEnd, LOOSE_CAP, PATIENCE } from "./throughput.js";

/** Well past the 64 MiB at which `auto` changes engine. A slow writer gets a time limit instead. */
const CHECKED_BYTES = 160 * 2 ** 20;
const CHECKED_MS = 500;
const CHUNK = 256 * 1024;

/**
 * @template T
 * @param {string[]} argv
 * @param {import("./processes.js").Launch} launch
 * @param {(chunk: Uint8Array) => T | undefined} take Ends the experiment by returning or throwing.
 * @param {(writer: Child) => void} [started]
 * @returns {Promise<T>}
 */
async function readFrom(argv, launch, take, started) {
  const pipe = openPipe();
  const writer = new Child(argv, { cap: LOOSE_CAP, ...launch, stdout: pipe.write });
  closeSync(pipe.write);
  /** @type {Socket | undefined} */
  let socket;
  /** @type {Promise<T>} */
  const outcome = new Promise((done, fail) => {
    const buffer = Buffer.alloc(CHUNK);
    /** @param {number} count */
    function callback(count) {
      try {
        const result = take(buffer.subarray(0, count));
        if (result === undefined) return true;
        done(result);
      } catch (error) {
        fail(error);
      }
      return false;
    }
    socket = new Socket({ fd: pipe.read, writable: false, onread: { buffer, callback } });
    socket.on("error", fail).on("end", () => writer.exited.then(() => fail(earlyEnd(writer))));
  });
  started?.(writer);
  try {
    return await within(outcome, PATIENCE, `hung: no output for ${PATIENCE} s`);
  } finally {
    await writer.stop();
    socket?.destroy();
  }
}

/**
 * Throws unless the writer's output starts as the line repeated.
 * @param {string[]} argv
 * @param {string} text
 * @param {{ cap?: import("./processes.js").Launch["cap"], bytes?: number }} [limits]
 */
export async function checkBytes(argv, text, { cap = LOOSE_CAP, bytes = CHECKED_BYTES } = {}) {
  const line = Buffer.from(`${text}\n`);
  const expected = Buffer.alloc(CHUNK + line.length, line);
  let offset = 0;
  let deadline = 0;
  await readFrom(argv, { cap }, (chunk) => {
    const wanted = expected.subarray(offset % line.length).subarray(0, chunk.length);
    if (!wanted.equals(chunk)) {
      throw new Error(
        `wrong output at byte ${offset + chunk.findIndex((byte, i) => byte !== wanted[i])}`,
      );
    }
    offset += chunk.length;
    deadline ||= performance.now() + CHECKED_MS;
    return offset >= bytes || (performance.now() > deadline && offset >= line.length) || undefined;
  });
}

/**
 * The clock starts when a waiting shell is told to exec the writer: forking this large process
 * would add milliseconds to every contender, and hide how far ahead a C program is.
 * @param {string[]} argv
 * @param {string | undefined} cpu
 */
export async function sampleStartUp(argv, cpu) {
  let start = 0;
  const gated = ["/bin/sh", "-c", 'echo >&2; read -r _; exec "$@"', "sh", ...argv];
  const firstByteMs = await readFrom(
    gated,
    { stdin: "pipe", cpu },
    () => performance.now() - start,
    ({ process: shell }) =>
      shell.stderr?.once("data", () => {
        start = performance.now();
        shell.stdin?.write("\n");
      }),
  );
  return { firstByteMs };
}
