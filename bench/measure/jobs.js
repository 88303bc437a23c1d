// Times a program from its start to its end.
import { once } from "node:events";
import { closeSync, fstatSync, openSync, readSync, rmSync } from "node:fs";
import { join } from "node:path";
import { EarlyEnd } from "../base/errors.js";
import { withTimeout } from "../process/child.js";
import { GatedChild } from "../process/gate.js";
import { SILENCE_LIMIT } from "../process/limits.js";
import { withPipeline } from "../process/pipeline.js";
import { lineChecker } from "./first-bytes.js";

/** @import { Pin } from "./readers.js" */

/** A throughput sample has these fields, but a job that is timed as a whole cannot measure them. */
const UNMEASURED = { readerCpu: null, readerWaits: null, pipeBytes: null };

/**
 * Times a program that does nothing, which shows how long its runtime takes to start and end.
 * @param {string[]} argv
 * @param {string | undefined} cpu
 */
export async function sampleEmpty(argv, cpu) {
  const child = new GatedChild(argv, { cpu });
  const { seconds } = await child.finish();
  if (child.ended?.status !== 0) throw new Error(child.exitDescription);
  return { seconds };
}

/**
 * Times `WRITER | head -c BYTES` until both have ended.
 * @param {string[]} argv
 * @param {{ bytes: number, to: "pipe" | "socket" | "tcp", pin: Pin | undefined }} job
 */
export const sampleHead = (argv, { bytes, to, pin }) =>
  withPipeline(
    to,
    (stdout) => new GatedChild(argv, { stdout, cpu: pin?.writer }),
    { argv: ["head", "-c", `${bytes}`], cpu: pin?.reader },
    async (writer, head, read) => {
      const timing = writer.time();
      // This process holds the read end open until head is done, so no writer should end before head.
      if (await Promise.race([timing, once(head.process, "exit").then(() => false)])) {
        await writer.exited;
        throw new EarlyEnd(writer);
      }
      read.close();
      if (head.process.exitCode !== 0) throw new Error(`head failed: ${head.stderr.trim()}`);
      const result = await withTimeout(timing, SILENCE_LIMIT, "went on after its reader had left");
      return { bytes, ...result, ...UNMEASURED };
    },
  );

/**
 * Times `WRITER > FILE` until the file size limit stops the writer.
 * @param {string[]} argv
 * @param {{ bytes: number, folder: string, cpu: string | undefined, line?: string }} job With a
 *   `line`, the file is read back and compared.
 */
export async function sampleFile(argv, { bytes, folder, cpu, line }) {
  const path = join(folder, "output");
  const stdout = openSync(path, "w+");
  rmSync(path);
  const blocks = Math.ceil(bytes / 512);
  try {
    const before = `ulimit -c 0; ulimit -f ${blocks}`;
    const child = new GatedChild(argv, { stdout, cpu, before });
    const timing = await child.finish();
    const file = fstatSync(stdout);
    if (file.size < bytes) throw new EarlyEnd(child);
    if (file.blocks < blocks) throw new Error("the file has holes, or is compressed");
    if (line !== undefined) {
      const check = lineChecker(line);
      const buffer = Buffer.alloc(65_536);
      for (let at = 0; at < file.size; ) {
        at = check(buffer.subarray(0, readSync(stdout, buffer, 0, buffer.length, at)));
      }
    }
    return { bytes: file.size, ...timing, ...UNMEASURED };
  } finally {
    closeSync(stdout);
  }
}
