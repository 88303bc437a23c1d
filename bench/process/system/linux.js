// Implements the system interface for Linux, with /proc, FFI and taskset.
import { spawnSync } from "node:child_process";
import { closeSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { sum } from "simple-statistics";
import { F_GETPIPE_SZ, O_CLOEXEC, O_NONBLOCK } from "../../../shared/sys/libc.js";
import { libc } from "./libc.js";
import { openShellPipe } from "./shell-pipe.js";
import { isAtWork } from "./states.js";

/** @import { End, System } from "./index.js" */

const F_SETFL = 4;

/** @param {string} path @returns {string} Empty if the process has gone. */
function read(path) {
  try {
    return readFileSync(`/proc/${path}`, "latin1");
  } catch {
    return "";
  }
}

/** @param {string} text @param {string} name */
const field = (text, name) => Number(new RegExp(`^${name}:\\s*(\\d+)`, "m").exec(text)?.[1] ?? 0);

/** @param {string} folder @returns {string[]} The fields from the state onwards. The name before them may hold spaces. */
function statOf(folder) {
  const text = read(`${folder}/stat`);
  return text.slice(text.lastIndexOf(")") + 2).split(" ");
}

/** @param {number} pid @returns {string[]} Folders under /proc. */
function threadsOf(pid) {
  try {
    return readdirSync(`/proc/${pid}/task`).map((thread) => `${pid}/task/${thread}`);
  } catch {
    return [];
  }
}

/** @param {string} folder Under /proc. @param {string[]} [names] @returns {string[]} Where its links lead. */
function linksIn(folder, names) {
  try {
    return (names ?? readdirSync(`/proc/${folder}`)).flatMap((name) => {
      try {
        return readlinkSync(`/proc/${folder}/${name}`);
      } catch {
        return [];
      }
    });
  } catch {
    return [];
  }
}

const listPids = () => readdirSync("/proc").map(Number).filter(Boolean);

/** @type {Map<number, ReturnType<typeof describeProcess> | undefined>} Older processes are never read. */
let seen = new Map(listPids().map((pid) => [pid, undefined]));

/** @param {number} pid */
function describeProcess(pid) {
  const [, parent, group] = statOf(`${pid}`);
  const environment = read(`${pid}/environ`);
  const tag = /(?:^|\0)YES_PORTS_TAG=([^\0]*)/.exec(environment)?.[1];
  // A process caught in mid-exec has no environment to show, and is read again.
  const settled = environment !== "";
  return { pid, parent: Number(parent), group: Number(group), settled, ...(tag && { tag }) };
}

/** @param {number} fd @returns {End} */
export function endOf(fd) {
  let open = true;
  return {
    fd,
    setNonBlocking: (on = true) => void libc?.fcntl(fd, F_SETFL, on ? O_NONBLOCK : 0),
    close() {
      if (open) closeSync(fd);
      open = false;
    },
  };
}

/** @type {System} */
export const system = {
  name: "linux",
  whyNoProcesses: () => undefined,

  async openPipe() {
    const fds = new Int32Array(2);
    if (libc?.pipe2(fds, O_CLOEXEC) !== 0) return openShellPipe();
    const [read = -1, write = -1] = fds;
    return { read: endOf(read), write: endOf(write) };
  },

  capacityOf(fd) {
    const bytes = libc?.fcntl(fd, F_GETPIPE_SZ, 0) ?? -1;
    return bytes > 0 ? bytes : null;
  },

  processes() {
    const pids = new Set(listPids());
    // An orphan is read again, or the next owner of its parent's pid would seem to be its parent.
    const isSettled = (/** @type {number} */ pid) => {
      const known = seen.get(pid);
      return known ? known.settled && pids.has(known.parent) : seen.has(pid);
    };
    seen = new Map(
      [...pids].map((pid) => [pid, isSettled(pid) ? seen.get(pid) : describeProcess(pid)]),
    );
    return [...seen.values()].filter((described) => described !== undefined);
  },

  memoryOf(pids) {
    const statuses = pids.map((pid) => read(`${pid}/status`));
    /** @param {string} name */
    const total = (name) => 1024 * sum(statuses.map((status) => field(status, name)));
    return total("VmRSS") > 0 ? { now: total("VmRSS"), peak: total("VmHWM") } : undefined;
  },

  // schedstat counts nanoseconds; the usual stat counts ticks of 10 ms, too coarse for a paced writer.
  cpuOf(pids) {
    const times = pids.flatMap(threadsOf).map((thread) => read(`${thread}/schedstat`));
    if (!times.some(Boolean)) return undefined;
    return sum(times.map((time) => Number.parseInt(time, 10) || 0)) / 1e9;
  },

  isRunning: (pids) => pids.flatMap(threadsOf).some((thread) => isAtWork(statOf(thread)[0])),

  holderTest(fd) {
    const [name] = linksIn(`self/fd`, [`${fd}`]);
    return (pids) => pids.some((pid) => linksIn(`${pid}/fd`).some((link) => link === name));
  },

  offsetOf: (fd) => field(read(`self/fdinfo/${fd}`), "pos"),

  waitsOf(pid) {
    const status = read(`${pid}/status`);
    return status ? field(status, "voluntary_ctxt_switches") : undefined;
  },

  diskOf(pids) {
    const counters = pids.map((pid) => read(`${pid}/io`));
    if (!counters.some(Boolean)) return undefined;
    /** @param {string} name */
    const total = (name) => sum(counters.map((io) => field(io, name)));
    return { read: total("read_bytes"), written: total("write_bytes") };
  },

  machineTicks() {
    const ticks = (read("stat").split("\n", 1)[0]?.match(/\d+/g) ?? []).slice(0, 8).map(Number);
    const [, , , idle = 0, ioWait = 0, , , stolen = 0] = ticks;
    return { all: sum(ticks), busy: sum(ticks) - idle - ioWait - stolen, stolen };
  },

  whyNotPinnable(cpu) {
    const { error, status } = spawnSync("taskset", ["-c", cpu, "true"]);
    if (error) return "this needs taskset, from util-linux";
    return status === 0 ? undefined : `CPU ${cpu} is not available`;
  },

  pinTo: (cpu) => ["taskset", "-c", cpu],
};
