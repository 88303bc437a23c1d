import { writeAll } from "../../stdout/write-all.js";
import { codeOf } from "../../sys/errno.js";
import { tunedBlocks } from "../block-tuner.js";

/** @param {import("../job.js").Job} job */
export async function run(job) {
  const { name, threaded, writeForever } = job.stdout.openNative(job.line.length);
  job.explain?.({ kind: "engine", engine: "native", via: name, reason: { kind: "asked" } });
  const next = tunedBlocks(job, { threaded });
  // Each primitive hides some dead outputs, so one line tests the descriptor first.
  writeAll(job.stdout.write, job.line);
  try {
    return await writeForever(next);
  } catch (error) {
    if (!threaded || codeOf(error) !== "EMSGSIZE") throw error;
    // A datagram goes whole or not at all, so nothing of the refused block was sent.
    return writeForever(tunedBlocks(job));
  }
}
