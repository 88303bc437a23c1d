// The tests' own bound on memory. It shares no code with the caps in bench/, which are under test.
// `ulimit` cannot do this job: it counts address space, and Bun reserves 6 GiB of that as it starts.
import { execFile } from "node:child_process";

/** No program that works comes near this. The hungriest read 2 GiB of input, to see it refused. */
const MOST_BYTES = 3 * 2 ** 30;
/** ps takes about 10 ms of CPU in each test file, so asking more often would lengthen the run. */
const EVERY_MS = 1000;

/** Returns the descendants of this process in a listing of ps, with their resident bytes. */
function descendantsIn(listing) {
  const rows = [...listing.matchAll(/^ *(\d+) +(\d+) +(\d+)$/gm)].map(([, pid, parent, KiB]) => ({
    pid: Number(pid),
    parent: Number(parent),
    bytes: 1024 * Number(KiB),
  }));
  const below = (pid) =>
    rows.filter(({ parent }) => parent === pid).flatMap((row) => [row, ...below(row.pid)]);
  return below(process.pid);
}

function stop({ pid, bytes }) {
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
 * the test file. Where there is no ps, as on Windows, it does nothing.
 */
export function guardMemory(mostBytes = MOST_BYTES) {
  if (isGuarding) return;
  isGuarding = true;
  setInterval(() => {
    execFile("ps", ["-A", "-o", "pid=", "-o", "ppid=", "-o", "rss="], (_, listing) => {
      for (const one of descendantsIn(listing)) if (one.bytes > mostBytes) stop(one);
    });
  }, EVERY_MS).unref();
}
