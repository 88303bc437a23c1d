// In these two experiments this process is the reader. One checks that a writer's bytes are right,
// and the other times how soon they come.
import { read } from "node:fs";
import { promisify } from "node:util";
import { describeDifference } from "../base/bytes.js";
import { EarlyEnd } from "../base/errors.js";
import { Child, withTimeout } from "../process/child.js";
import { GatedChild } from "../process/gate.js";
import { LOOSE_CAP, SILENCE_LIMIT } from "../process/limits.js";
import { withWriter } from "../process/pipeline.js";

/** @import { Launch } from "../process/child.js" */
/** @import { ChannelKind } from "../process/pipeline.js" */

/**
 * This many bytes are checked, which is well past the 64 MiB at which `auto` makes its last change.
 * The check of a slow writer stops after CHECKED_MS instead.
 */
const CHECKED_BYTES = 160 * 2 ** 20;
const CHECKED_MS = 500;
const CHUNK = 256 * 1024;

/**
 * Reads a writer's output. The reads are blocking ones on the thread pool, because macOS's kqueue
 * hears of a large blocking write to a pipe only when that write returns.
 * @template {Child} Writer
 * @template T
 * @param {ChannelKind} to
 * @param {(stdout: number) => Writer} start
 * @param {(next: () => Promise<Buffer>, writer: Writer) => Promise<T>} use `next` gives an empty
 *   buffer at the end of the output.
 */
export const readFrom = (to, start, use) =>
  withWriter(to, start, (writer, { fd }) => {
    const buffer = Buffer.alloc(CHUNK);
    async function next() {
      const { bytesRead } = await promisify(read)(fd, buffer, 0, CHUNK, null);
      return buffer.subarray(0, bytesRead);
    }
    return use(next, writer);
  });

/** @param {() => Promise<Buffer>} next @param {Child} writer A writer that should never end. */
async function nextOfEndless(next, writer) {
  const chunk = await withTimeout(next(), SILENCE_LIMIT, `hung: no output for ${SILENCE_LIMIT} s`);
  if (chunk.length > 0) return chunk;
  await withTimeout(writer.exited, SILENCE_LIMIT, "closed its output");
  throw new EarlyEnd(writer);
}

/**
 * @param {string} text
 * @returns {(chunk: Buffer) => number} A function that throws unless the chunk continues the
 *   repeated line, and returns the count of bytes so far.
 */
export function lineChecker(text) {
  const line = Buffer.from(`${text}\n`);
  const expected = Buffer.alloc(CHUNK + line.length, line);
  let offset = 0;
  return (chunk) => {
    const wanted = expected.subarray(offset % line.length);
    if (!chunk.equals(wanted.subarray(0, chunk.length))) {
      throw new Error(`wrong output at ${describeDifference(wanted, chunk, offset)}`);
    }
    offset += chunk.length;
    return offset;
  };
}

/**
 * Throws unless the writer's output starts as the line repeated.
 * @param {string[]} argv
 * @param {string} text
 * @param {{ cap?: Launch["cap"], to?: ChannelKind, bytes?: number }} [how]
 * @returns {Promise<number>} The bytes compared.
 */
export const checkBytes = (
  argv,
  text,
  { bytes = CHECKED_BYTES, cap = LOOSE_CAP, to = "pipe" } = {},
) =>
  readFrom(
    to,
    (stdout) => new Child(argv, { stdout, cap }),
    async (next, writer) => {
      const check = lineChecker(text);
      let checked = check(await nextOfEndless(next, writer));
      const deadline = performance.now() + CHECKED_MS;
      const lineBytes = Buffer.byteLength(text) + 1;
      while (checked < lineBytes || (checked < bytes && performance.now() < deadline)) {
        checked = check(await nextOfEndless(next, writer));
      }
      return checked;
    },
  );

/** @param {string[]} argv @param {string | undefined} cpu */
export const sampleStartUp = (argv, cpu) =>
  readFrom(
    "pipe",
    (stdout) => new GatedChild(argv, { stdout, cpu, endless: true }),
    async (next, writer) => {
      const [start] = await Promise.all([writer.open(), nextOfEndless(next, writer)]);
      return { firstByteMs: performance.now() - start };
    },
  );
