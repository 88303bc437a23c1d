import { max, sum } from "simple-statistics";
import { Outcome } from "../../base/errors.js";
import { itemAt } from "../../base/lists.js";
import { size as sizeText } from "../../base/numbers.js";
import { system } from "../../process/system/index.js";
import { evict } from "./files.js";
import { startJsonLines } from "./json-lines.js";

/** @import { Job } from "./worker.js" */

/**
 * Takes one sample. The clock starts once every process has started and warmed up.
 * @param {(job: Job) => string[]} commandFor
 * @param {Job} job `distinct` files are read cold.
 * @param {number} processes
 */
export async function sampleBatch(commandFor, job, processes) {
  const { folder, size, count, distinct } = job;
  const shares = Math.min(processes, count);
  /** @param {number} share */
  const start = (share) => Math.floor((count * share) / shares);
  const workers = Array.from({ length: shares }, (_, i) =>
    startJsonLines(commandFor({ ...job, first: start(i), count: start(i + 1) - start(i) })),
  );
  const receiveAll = () => Promise.all(workers.map(({ receive }) => receive()));
  const fromDisk = () =>
    sum(workers.map(({ child }) => system.diskOf([child.pid])?.read ?? Number.NaN));
  try {
    await Promise.all([receiveAll(), distinct && evict(folder, count)]);
    const before = fromDisk();
    const begun = performance.now();
    for (const { child } of workers) child.process.stdin?.write("\n");
    await receiveAll();
    const seconds = (performance.now() - begun) / 1000;
    const reports = /** @type {import("./worker.js").Report[]} */ (await receiveAll());

    const diskBytes = fromDisk() - before;
    if (distinct && !(diskBytes >= size * count)) {
      const proof = `${sizeText(diskBytes || 0)} of ${sizeText(size * count)} came from a disk`;
      throw new Outcome("skipped", `eviction is not proved here: ${proof}`);
    }
    return {
      reads: count,
      // Several processes share no clock, so the parent times them. That includes two messages.
      seconds: shares > 1 ? seconds : itemAt(reports, 0).seconds,
      cpuSeconds: sum(reports.map((report) => report.cpuSeconds)),
      stallMs: max(reports.map((report) => report.stallMs)),
      diskBytes: Number.isNaN(diskBytes) ? null : diskBytes,
    };
  } catch (error) {
    if (!["EMFILE", "ENFILE"].includes(Object(error).code)) throw error;
    throw new Outcome("stopped", "hit the open-file limit (ulimit -n)");
  } finally {
    await Promise.all(workers.map(({ child }) => child.stop()));
  }
}
