import { availableParallelism, totalmem } from "node:os";
import { join } from "node:path";
import { BadInput } from "../../base/errors.js";
import { size as sizeText } from "../../base/numbers.js";
import { trial } from "../../measure/rounds.js";
import { recorded, runtimesFor, scriptCommand, versionsOf } from "../../process/commands.js";
import { select } from "../select.js";
import { sampleBatch } from "./batch.js";
import { makeFiles, whyNotEvictable } from "./files.js";
import { sampleRequests } from "./requests.js";
import { STRATEGIES } from "./strategies.js";

/** @import { Executor } from "../../measure/executor.js" */
/** @import { Plan } from "../../measure/rounds.js" */
/** @import { Batch, Server } from "./schema.js" */
/** @import { Options } from "./suite.js" */

const SMALL = 3300;
const LARGE = 6_500_000;
/** A small file really takes this many bytes, both on a disk and in a pending read. */
const PAGE = 4096;

/** @typedef {{ size: number, count: number, cold: boolean }} Workload */

/** These are the article's five workloads. --quick shortens three, to stay under 50 seconds. */
const WORKLOADS = [
  { size: SMALL, count: 10_000, quick: 1000, cold: false },
  { size: SMALL, count: 100, quick: 100, cold: false },
  { size: LARGE, count: 100, quick: 10, cold: false },
  { size: SMALL, count: 1000, quick: 200, cold: true },
  { size: SMALL, count: 100, quick: 100, cold: true },
];

/** @param {Workload} workload */
function titleOf({ size, count, cold }) {
  const bytes = size < 1e6 ? `${size / 1e3} kB` : `${size / 1e6} MB`;
  const many = count.toLocaleString("en-US");
  return cold ? `${many} uncached ${bytes} files` : `a cached ${bytes} file ${many} times`;
}

/** @param {Options} options @returns {Workload[]} */
function workloadsFor({ quick, size, count }) {
  if (size === undefined && count === undefined) {
    return WORKLOADS.map((workload) => ({
      ...workload,
      count: quick ? workload.quick : workload.count,
    }));
  }
  return [false, true].map((cold) => ({ size: size ?? SMALL, count: count ?? 100, cold }));
}

/** @param {Workload} workload */
const bytesOf = ({ size, count }) => Math.max(size, PAGE) * count;

/**
 * @param {Options} options
 * @param {Executor} executor
 * @returns {Promise<Plan<Batch | Server>>}
 */
export async function plan(options, executor) {
  const workloads = workloadsFor(options);
  const held = Math.max(...workloads.map(bytesOf));
  if (held > totalmem() / 4) {
    throw new BadInput(
      `--size times --count is ${sizeText(held)}: Promise.all would hold over a quarter of the memory`,
    );
  }
  const stored = Math.max(...workloads.filter(({ cold }) => cold).map(bytesOf));
  const { folder: root, medium } = executor.openFolder(options.dir, stored);
  const runtimes = await executor.findRuntimes(options.runtime);
  const cores = availableParallelism();

  /** @type {Map<string, Promise<void>>} */
  const made = new Map();
  /**
   * Makes the files only when the first case that needs them is checked.
   * @param {number} size
   * @param {number} count
   */
  function files(size, count) {
    const folder = join(root, `${count}x${size}`);
    async function make() {
      if (!made.has(folder)) made.set(folder, makeFiles(folder, size, count));
      await made.get(folder);
    }
    return { folder, make };
  }
  /** @param {string[]} argv */
  const commandOf = (argv) => recorded(argv.map((word) => word.replace(root, "DIR")));

  const batches = workloads.flatMap((workload) => {
    const { size, count, cold } = workload;
    const { folder, make } = files(size, cold ? count : 1);
    return Object.entries(STRATEGIES).flatMap(([strategy, traits]) =>
      runtimesFor(traits, runtimes).map((runtime) => {
        const { title, blocking, spread = false } = traits;
        const job = { strategy, folder, size, distinct: cold, first: 0, count };
        /** @param {typeof job} part */
        const argv = (part) =>
          scriptCommand(runtime, "bench/suites/reads/worker.js", {
            allow: "all",
            args: [JSON.stringify(part)],
          });
        return trial(
          {
            name: `${strategy} ${title}`,
            group: "batch",
            runtime: runtime.name,
            condition: titleOf(workload),
            command: commandOf(argv({ ...job, folder: "DIR" })),
            facts: { strategy, blocking, spread, size, count, cold },
            missing: runtime.missing ?? (cold ? whyNotEvictable(medium) : undefined),
          },
          {
            check: async () => void (await make()),
            seconds: options.quick ? 0.2 : 0.4,
            sample: () => sampleBatch(argv, job, spread ? cores : 1),
          },
        );
      }),
    );
  });

  const servers = [SMALL, LARGE].flatMap((firstSize) => {
    const sizes = [firstSize, SMALL];
    const pair = sizes.map((size) => files(size, 1));
    return runtimes.flatMap((runtime) =>
      ["blocking", "non-blocking"].map((name) => {
        const args = [name, ...pair.map(({ folder }) => join(folder, "0"))];
        const argv = scriptCommand(runtime, "bench/suites/reads/server.js", { allow: "all", args });
        const condition =
          firstSize === SMALL ? "both read 3.3 kB" : "P1 reads 6.5 MB, P2 reads 3.3 kB";
        return trial(
          {
            name,
            group: "server",
            runtime: runtime.name,
            condition,
            command: commandOf(argv),
            facts: {},
            missing: runtime.missing,
          },
          {
            check: async () => void (await Promise.all(pair.map(({ make }) => make()))),
            seconds: 0.4,
            sample: () => sampleRequests(argv, sizes),
          },
        );
      }),
    );
  });

  return {
    trials: select([...batches, ...servers], options.only, ({ case: result }) =>
      result.group === "server"
        ? `${result.runtime} server`
        : `${result.runtime} ${result.name} ${result.condition}`,
    ),
    rounds: options.rounds ?? (options.quick ? 1 : 5),
    software: versionsOf(runtimes),
    settings: { "processes for F and G": cores },
  };
}
