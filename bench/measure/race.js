// This file times programs that end, after checking that they print the same output.
import { closeSync, openSync, readSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { countLines, describeDifference } from "../base/bytes.js";
import { BadInput, causeOf, withFacts } from "../base/errors.js";
import { count, size } from "../base/numbers.js";
import { plural } from "../base/plural.js";
import { Child, withTimeout } from "../process/child.js";
import { sharedScratch } from "../process/cleanup.js";
import { whyFull } from "../process/disk.js";
import { GatedChild } from "../process/gate.js";
import { DISK_CAP, JOB_LIMIT } from "../process/limits.js";
import { withPipeline } from "../process/pipeline.js";
import { readFrom } from "./first-bytes.js";

/**
 * The memory cap is high, because a user's program may rightly need a lot. Memory is sampled often
 * only in the run that is not timed.
 */
const CAP = { bytes: 4 * 2 ** 30, everyMs: 100 };
const WATCHFUL = { ...CAP, everyMs: 4 };

/**
 * A status of this or more means that the shell could not run the program, or that a signal ended
 * it.
 */
const SHELL_STATUS = 126;

/**
 * `status` is given only where the user can choose it, with --expect-status.
 * @typedef {{ sameOutput: boolean, status?: number, stdin?: string | undefined, env?:
 *   NodeJS.ProcessEnv }} Rules
 */

let serial = 0;

/**
 * @template T
 * @param {string | undefined} path
 * @param {string} flags
 * @param {(fd: number | undefined) => Promise<T>} use
 */
async function withFile(path, flags, use) {
  const fd = path === undefined ? undefined : openSync(path, flags);
  try {
    return await use(fd);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** @param {Child} child @param {number | undefined} expected */
function requireStatus(child, expected) {
  const status = child.capped ? undefined : child.ended?.status;
  if (status === (expected ?? 0)) return;
  let hint = "";
  if (expected) hint = ` (--expect-status is ${expected})`;
  else if (expected === 0 && status && status < SHELL_STATUS)
    hint = ` (if that is normal, use --expect-status ${status})`;
  throw Object.assign(new Error(child.exitDescription + hint), { status });
}

/**
 * @param {string[]} argv
 * @param {Rules} rules
 * @param {(chunk: Buffer, offset: number) => void} inspect It is called once more at the end, with
 *   an empty chunk.
 */
const readAll = (argv, { status, stdin, env }, inspect) =>
  withFile(stdin, "r", (input) =>
    readFrom(
      "pipe",
      (stdout) => new Child(argv, { stdin: input, stdout, env, cap: WATCHFUL }),
      (next, writer) => {
        async function read() {
          let [bytes, lines] = [0, 0];
          for (let chunk = await next(); chunk.length > 0; chunk = await next()) {
            inspect(chunk, bytes);
            bytes += chunk.length;
            lines += countLines(chunk);
            if (bytes > DISK_CAP)
              throw new Error(`printed over ${size(DISK_CAP)}; race is for programs that end`);
          }
          await writer.exited;
          requireStatus(writer, status);
          inspect(Buffer.alloc(0), bytes);
          return { bytes, lines, peakBytes: writer.peakBytes };
        }
        return withTimeout(read(), JOB_LIMIT, `still running after ${JOB_LIMIT} s`);
      },
    ),
  );

/** @param {string[]} argv @param {Rules} rules */
const timeThroughPipe = (argv, { status, stdin, env }) =>
  withFile(stdin, "r", (input) =>
    withPipeline(
      "pipe",
      (stdout) => new GatedChild(argv, { stdin: input, stdout, env, cap: CAP }),
      { argv: ["wc", "-c"], stdout: "pipe" },
      async (writer, reader) => {
        const counted = reader.linesOf(1).next();
        const { seconds, writerCpu } = await writer.finish();
        requireStatus(writer, status);
        return { seconds, writerCpu, bytes: Number.parseInt(`${(await counted).value}`, 10) };
      },
    ),
  );

/**
 * @param {number} fd
 * @param {Buffer} chunk A failure to save it stops the whole race, because a full disk is not the
 *   program's fault.
 */
function save(fd, chunk) {
  try {
    writeFileSync(fd, chunk);
  } catch (error) {
    throw new BadInput(
      `cannot save the output to compare: ${whyFull(sharedScratch()) ?? causeOf(error)}`,
    );
  }
}

/**
 * The first program to pass its check sets the output that the others must match.
 * @param {Rules} rules
 */
export function startRace(rules) {
  /** @type {{ name: string, path: string, bytes: number } | undefined} */
  let model;

  /** @param {string} name @param {string[]} argv */
  async function check(name, argv) {
    if (!rules.sameOutput) return readAll(argv, rules, () => {});
    const path = model?.path ?? join(sharedScratch(), `race-${serial++}`);
    const against = model?.name;
    const found = await withFile(path, model ? "r" : "w", (fd) =>
      readAll(argv, rules, (chunk, offset) => {
        if (against === undefined) return save(/** @type {number} */ (fd), chunk);
        const room = Buffer.alloc(chunk.length + 16);
        const wanted = room.subarray(
          0,
          readSync(/** @type {number} */ (fd), room, 0, room.length, offset),
        );
        if (chunk.length > 0 ? chunk.equals(wanted.subarray(0, chunk.length)) : wanted.length === 0)
          return;
        const where = describeDifference(wanted, chunk, offset);
        throw withFacts(new Error(`its output differs from that of ${against} at ${where}`), {
          outputDiffers: true,
        });
      }),
    );
    model ??= { name, path, bytes: found.bytes };
    return found;
  }

  /** @param {string} name @param {string[]} argv */
  return (name, argv) => ({
    async check() {
      const { lines, peakBytes } = await check(name, argv);
      return { lines, peakBytes };
    },
    async sample() {
      const sample = await timeThroughPipe(argv, rules);
      if (model && sample.bytes !== model.bytes) {
        throw new Error(
          `a timed run printed ${plural(sample.bytes, "byte")}, not ${count(model.bytes)}`,
        );
      }
      return sample;
    },
  });
}
