// The tests' own bound on memory. It shares no code with the caps in bench/, which are under test.
// `ulimit` cannot do this job: it counts address space, and Bun reserves 6 GiB of that as it starts.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { descendantsOf, familyIn, HAS_PROC, residentBytesOf } from "./processes.js";
import { ENV, WINDOWS } from "./project.js";

/** No program that works comes near this. The hungriest read 2 GiB of input, to see it refused. */
const MOST_BYTES = 3 * 2 ** 30;
/** A program gains about a gigabyte in this time, at most. */
const EVERY_MS = 500;

/** Resolves to a pair for each descendant of this process: its id, and its resident bytes. */
async function memoryOfDescendants() {
  if (HAS_PROC) return descendantsOf(process.pid).map((pid) => [pid, residentBytesOf(pid)]);
  const columns = ["-A", "-o", "pid=", "-o", "ppid=", "-o", "rss="];
  const { stdout } = await promisify(execFile)("ps", columns, { env: ENV });
  const rows = [...stdout.matchAll(/(\d+) +(\d+) +(\d+)/g)].map((row) => row.slice(1).map(Number));
  const ours = familyIn(new Map(rows), process.pid).slice(1);
  return rows.filter(([pid]) => ours.includes(pid)).map(([pid, , KiB]) => [pid, 1024 * KiB]);
}

function stop(pid, bytes) {
  console.error(`The tests killed process ${pid}, which held ${Math.round(bytes / 2 ** 20)} MiB.`);
  process.exitCode = 1;
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has gone already.
  }
}

let isGuarding = false;

/**
 * From the first call on, kills any descendant of this process that holds too much memory, and fails
 * the test file. On Windows it does nothing.
 */
export function guardMemory(mostBytes = MOST_BYTES) {
  if (isGuarding || WINDOWS) return;
  isGuarding = true;
  setInterval(async () => {
    for (const [pid, bytes] of await memoryOfDescendants()) if (bytes > mostBytes) stop(pid, bytes);
  }, EVERY_MS).unref();
}
