// What a process and its descendants use, from /proc. Undefined where there is no /proc.
import { readdirSync, readFileSync } from "node:fs";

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

/** @param {number | string} pid @returns {string[]} Folders under /proc. */
function threadsOf(pid) {
  try {
    return readdirSync(`/proc/${pid}/task`).map((thread) => `${pid}/task/${thread}`);
  } catch {
    return [];
  }
}

/** @param {number | string} pid @returns {(number | string)[]} */
function familyOf(pid) {
  const children = threadsOf(pid).flatMap(
    (thread) => read(`${thread}/children`).match(/\d+/g) ?? [],
  );
  return [pid, ...children.flatMap(familyOf)];
}

/** @param {number[]} values */
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {number} pid @returns {{ now: number, peak: number } | undefined} Resident bytes. */
export function memoryOf(pid) {
  const statuses = familyOf(pid).map((member) => read(`${member}/status`));
  /** @param {string} name */
  const total = (name) => 1024 * sum(statuses.map((status) => field(status, name)));
  return total("VmRSS") > 0 ? { now: total("VmRSS"), peak: total("VmHWM") } : undefined;
}

/**
 * schedstat counts nanoseconds; the usual stat counts ticks of 10 ms, too coarse for a paced writer.
 * @param {number} pid
 * @returns {number | undefined} Seconds, over all threads.
 */
export function cpuOf(pid) {
  const times = familyOf(pid)
    .flatMap(threadsOf)
    .map((thread) => read(`${thread}/schedstat`));
  if (!times.some(Boolean)) return undefined;
  return sum(times.map((time) => Number.parseInt(time, 10) || 0)) / 1e9;
}

/** @param {number} pid @returns {number | undefined} Times that its main thread went to sleep. */
export function waitsOf(pid) {
  const status = read(`${pid}/status`);
  return status ? field(status, "voluntary_ctxt_switches") : undefined;
}

/** @param {number} pid @returns {number | undefined} Bytes fetched from a disk. */
export function diskReadsOf(pid) {
  const io = read(`${pid}/io`);
  return io ? field(io, "read_bytes") : undefined;
}

/** @returns {{ all: number, busy: number, stolen: number }} Ticks of the whole machine. */
export function machineTicks() {
  const ticks = (read("stat").split("\n", 1)[0]?.match(/\d+/g) ?? []).slice(0, 8).map(Number);
  const [, , , idle = 0, ioWait = 0, , , stolen = 0] = ticks;
  return { all: sum(ticks), busy: sum(ticks) - idle - ioWait - stolen, stolen };
}
