// What the tests know of their own programs, from Linux's /proc. It shares no code with bench/, which is under test.
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";

export const HAS_PROC = process.platform === "linux";

/** Returns what `read` does, or `otherwise` if the process has gone. */
function unlessGone(read, otherwise) {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

const textOf = (path) => unlessGone(() => readFileSync(`/proc/${path}`, "latin1"), "");

function statOf(folder) {
  const text = textOf(`${folder}/stat`);
  // The name before these fields may hold spaces.
  const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
  const cpuSeconds = (Number(fields[11]) + Number(fields[12])) / 100 || 0;
  return { state: fields[0], parent: Number(fields[1]), cpuSeconds };
}

/** Returns `root` and then its descendants, given a map from each process to its parent. */
export function familyIn(parents, root) {
  const family = new Set([root]);
  for (const member of family) {
    for (const [pid, parent] of parents) if (parent === member) family.add(pid);
  }
  return [...family];
}

/** Each process is read once, so an orphan still counts as a child of the parent that it had. */
let parents = new Map();

export function descendantsOf(root) {
  const pids = readdirSync("/proc").map(Number).filter(Boolean);
  parents = new Map(pids.map((pid) => [pid, parents.get(pid) ?? statOf(pid).parent]));
  return familyIn(parents, root).slice(1);
}

export const residentBytesOf = (pid) =>
  1024 * Number(/^VmRSS:\s*(\d+)/m.exec(textOf(`${pid}/status`))?.[1] ?? 0);

const threadStatesOf = (pid) =>
  unlessGone(() => readdirSync(`/proc/${pid}/task`), []).map(
    (thread) => statOf(`${pid}/task/${thread}`).state,
  );

export const isStopped = (pid) => threadStatesOf(pid).every((state) => state === "T");

/** A program that spins never rests. With this much CPU time, it has filled any pipe or socket. */
const SPIN_SECONDS = 1;

/**
 * Waits until a program and its descendants can get no further: they have ended, or they all sleep,
 * or they spin. A program that waits for a CPU is not asleep, so a busy machine only delays the answer.
 */
export async function untilAtRest(pid) {
  let startCpu;
  // The threads are not read at one instant, and one may wake another, so a single look is not enough.
  for (let quietLooks = 0; quietLooks < 3; await delay(5)) {
    const family = [pid, ...descendantsOf(pid)];
    const works = family.flatMap(threadStatesOf).some((state) => state === "R" || state === "D");
    quietLooks = works ? 0 : quietLooks + 1;
    const cpu = family.reduce((sum, member) => sum + statOf(member).cpuSeconds, 0);
    startCpu ??= cpu;
    if (cpu - startCpu > SPIN_SECONDS) return;
  }
}
