import { constants, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { mayAccess, NODE20, NODE26, ROOT, scratch } from "./project.js";
import { FULL } from "./sampling.js";
import { launch } from "./shell.js";

const MAIN = join(ROOT, "bench/main.js");
/** The tests start the benchmarks about 150 times, and Node 26 starts them a third sooner. */
const USUAL_NODE = FULL ? NODE20 : NODE26;

/** /tmp is often in memory, where the benchmarks that need a disk cannot run. */
const ON_DISK = ["/var/tmp"].find((folder) => mayAccess(folder, constants.W_OK));

/** The command lines of the processes that have this text in their environment. */
function marked(text) {
  return (existsSync("/proc") ? readdirSync("/proc") : []).flatMap((pid) => {
    try {
      const found = readFileSync(`/proc/${pid}/environ`, "latin1").includes(text);
      return found ? readFileSync(`/proc/${pid}/cmdline`, "latin1") : [];
    } catch {
      return [];
    }
  });
}

/** Starts the benchmarks in a new folder, with a temporary folder of their own. */
export function startCompare(
  args,
  { script = 'exec "$@"', env, cwd = scratch(), node = USUAL_NODE } = {},
) {
  const TMPDIR = scratch(ON_DISK);
  const run = launch(script, [node, MAIN, ...args], { cwd, env: { TMPDIR, ...env }, seconds: 600 });
  const read = (file) => readFileSync(join(cwd, file), "utf8");
  return Object.assign(run, {
    cwd,
    read,
    json: (file) => JSON.parse(read(file)),
    leftovers: () => [...marked(TMPDIR), ...readdirSync(TMPDIR)],
  });
}

/** Runs them to the end. Throws if a process or a file is left, or a line is too wide. */
export async function compare(args, options) {
  const run = startCompare(args, options);
  const result = { ...run, ...(await run.ended) };
  const faults = [
    ...run.leftovers(),
    ...(options?.script ? [] : (result.stdout.match(/^.{81,}/gmu) ?? [])),
  ];
  if (faults.length > 0) throw new Error(`left behind, or too wide: ${faults.join("\n")}`);
  return result;
}

/** Runs them on a terminal, whose output becomes stdout. */
export const onTerminal = (args, env) =>
  compare(args, {
    script: 'SHELL=$BASH script -qec "stty cols 80; $(printf "%q " "$@")" /dev/null',
    env,
  });

export const BRIEF = ["--quick", "--rounds=1", "--duration=0.1"];
