// Implements the system interface for macOS and the BSDs, with sh and ps alone.
import { spawnSync } from "node:child_process";
import { cpus } from "node:os";
import { sum } from "simple-statistics";
import { openShellPipe } from "./shell-pipe.js";
import { isAtWork } from "./states.js";

/** @import { System } from "./index.js" */

/** ps takes about 10 ms of CPU. Asking more often would take a core from what is measured. */
const REUSE_MS = 40;

/** @param {boolean} withTags True to read every environment too, which takes longer. */
function runPs(withTags) {
  const columns = ["pid", "ppid", "pgid", "rss", "stat", ...(withTags ? ["command"] : [])];
  // In the BSD spelling, which Linux accepts too, `eww` puts the whole environment after the command.
  const words = [withTags ? "axeww" : "-A", ...columns.flatMap((name) => ["-o", `${name}=`])];
  const { stdout } = spawnSync("ps", words, { encoding: "latin1", maxBuffer: Infinity });
  return [...(stdout ?? "").matchAll(/^ *(\d+) +(\d+) +(\d+) +(\d+) +(\S)(.*)/gm)].map(
    ([, pid, parent, group, KiB, state, rest = ""]) => {
      const tag = / YES_PORTS_TAG=(\S+)/.exec(rest)?.[1];
      return {
        pid: Number(pid),
        parent: Number(parent),
        group: Number(group),
        bytes: 1024 * Number(KiB),
        running: isAtWork(state),
        ...(tag && { tag }),
      };
    },
  );
}

/** @type {{ rows: ReturnType<typeof runPs>, time: number }} */
let last = { rows: [], time: -Infinity };

/**
 * @param {boolean} [thorough] True if no process may be missed. An earlier listing lacks those that
 *   have started since, and only its tag shows whose an orphan is, once it has left its group.
 */
function processes(thorough = false) {
  if (thorough || performance.now() - last.time > REUSE_MS)
    last = { rows: runPs(thorough), time: performance.now() };
  return last.rows;
}

/** @param {number[]} pids */
const rowsOf = (pids) => processes().filter(({ pid }) => pids.includes(pid));

const unknown = () => undefined;

/** @type {System} */
export const system = {
  name: "posix",
  openPipe: openShellPipe,
  capacityOf: () => null,
  processes,
  whyNoProcesses: () => (processes().length > 0 ? undefined : "neither /proc nor ps works here"),

  memoryOf(pids) {
    const now = sum(rowsOf(pids).map(({ bytes }) => bytes));
    return now > 0 ? { now, peak: now } : undefined;
  },

  // POSIX ps gives whole seconds only.
  cpuOf: unknown,
  isRunning: (pids) => rowsOf(pids).some(({ running }) => running),
  holderTest: () => () => true,
  offsetOf: unknown,
  waitsOf: unknown,
  diskOf: unknown,

  machineTicks() {
    const times = cpus().map((cpu) => cpu.times);
    const all = sum(times.flatMap(Object.values));
    return { all, busy: all - sum(times.map(({ idle }) => idle)), stolen: 0 };
  },

  whyNotPinnable: () => "this needs Linux",
  pinTo: () => [],
};
