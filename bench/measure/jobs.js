// Times a program from its start to its end.
import { once } from "node:events";
import { closeSync, fstatSync, openSync, readSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { sum } from "simple-statistics";
import { EarlyEnd } from "../base/errors.js";
import { withChannel } from "../process/channels.js";
import { Child, withTimeout } from "../process/child.js";
import { JOB_LIMIT, LOOSE_CAP, SILENCE_LIMIT } from "../process/limits.js";
import { onPath } from "../process/programs.js";
import { lineChecker } from "./first-bytes.js";

/** @import { Launch } from "../process/child.js" */
/** @import { Pin } from "./readers.js" */
/** @import { Socket } from "node:net" */

/**
 * A shell waits on descriptor 3 to start the program, and says there what CPU time it took. Forking
 * this large process instead would add milliseconds to every contender.
 */
const GATE = 'echo >&3; read -r _ <&3; "$@" 3>&-; status=$?; times >&3; exit $status';
/** bash's `times` counts milliseconds, and dash's only hundredths of a second. */
const SHELL = onPath("bash").map((bash) => [bash, "--posix"])[0] ?? ["/bin/sh"];

/** @typedef {{ seconds: number, writerCpu: number, peakBytes: number | null }} Timing */

/**
 * @param {string[]} argv
 * @param {Launch & { before?: string }} launch `before` is shell code.
 * @returns {{ child: Child, timing: Promise<Timing> }} `timing` settles as the program ends.
 */
export function startJob(argv, { before = "", ...launch }) {
  const gated = [...SHELL, "-c", `${before}\n${GATE}`, "sh", ...argv];
  const child = new Child(gated, { cap: LOOSE_CAP, ...launch, third: "pipe" });
  const control = /** @type {Socket} */ (child.process.stdio[3]);
  const lines = createInterface({ input: control })[Symbol.asyncIterator]();
  async function nextLine() {
    const { value, done } = await lines.next();
    if (!done) return value;
    await child.exited;
    throw new EarlyEnd(child);
  }
  async function time() {
    await nextLine();
    const start = performance.now();
    control.write("\n");
    await nextLine();
    const seconds = (performance.now() - start) / 1000;
    const times = [...(await nextLine()).matchAll(/(\d+)m(\d+)[.,](\d+)s/g)];
    const writerCpu = sum(
      times.map(([, minutes, whole, part]) => 60 * Number(minutes) + Number(`${whole}.${part}`)),
    );
    return { seconds, writerCpu, peakBytes: child.peakBytes || null };
  }
  return { child, timing: withTimeout(time(), JOB_LIMIT, `still running after ${JOB_LIMIT} s`) };
}

/** What a throughput sample has, and a whole job does not measure. */
export const UNMEASURED = { readerCpu: null, readerWaits: null, pipeBytes: null };

/**
 * @template T
 * @param {Parameters<typeof startJob>} job
 * @param {(timing: Timing, child: Child) => T} judge Called once the program has ended.
 */
export async function runJob(job, judge) {
  const { child, timing } = startJob(...job);
  try {
    const result = await timing;
    await child.exited;
    return judge(result, child);
  } finally {
    await child.stop();
  }
}

/** @param {string[]} argv @param {string | undefined} cpu */
export const sampleEmpty = (argv, cpu) =>
  runJob([argv, { cpu }], ({ seconds }, child) => {
    if (child.ended?.status !== 0) throw new Error(child.exitDescription);
    return { seconds };
  });

/**
 * `WRITER | head -c BYTES`, until both have ended.
 * @param {string[]} argv
 * @param {{ bytes: number, to: "pipe" | "socket" | "tcp", pin: Pin | undefined }} job
 */
export const sampleHead = (argv, { bytes, to, pin }) =>
  withChannel(to, async ({ read, write }) => {
    const head = new Child(["head", "-c", `${bytes}`], { stdin: read.fd, cpu: pin?.reader });
    const { child, timing } = startJob(argv, { stdout: write.fd, cpu: pin?.writer });
    write.close();
    try {
      // The read end stays open here until head is done, so a writer that ends first ended early.
      if (await Promise.race([timing, once(head.process, "exit").then(() => false)])) {
        await child.exited;
        throw new EarlyEnd(child);
      }
      read.close();
      if (head.process.exitCode !== 0) throw new Error(`head failed: ${head.stderr.trim()}`);
      const result = await withTimeout(timing, SILENCE_LIMIT, "went on after its reader had left");
      return { bytes, ...result, ...UNMEASURED };
    } finally {
      await Promise.all([child.stop(), head.stop()]);
    }
  });

/**
 * `WRITER > FILE`, until the file size limit stops it.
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
    return await runJob([argv, { stdout, cpu, before }], (timing, child) => {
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
    });
  } finally {
    closeSync(stdout);
  }
}
