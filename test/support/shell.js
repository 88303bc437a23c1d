import { spawn } from "node:child_process";
import { guardMemory } from "./memory-guard.js";
import { ENV, onlineEnv } from "./project.js";

/** Ends a test that hangs. It is far more than any needs on a busy machine, so it decides no other. */
export const PATIENCE_SECONDS = 180;

const live = new Set();

function killGroup(child) {
  try {
    if (live.delete(child)) process.kill(-child.pid, "SIGKILL");
  } catch {
    // Already gone.
  }
}
process.on("exit", () => live.forEach(killGroup));

/** Starts a bash script, bounded in time, memory and file size, with `argv` as "$@". */
export function launch(
  script,
  argv = [],
  { seconds = PATIENCE_SECONDS, stdio = ["ignore", "pipe", "pipe"], env, ...rest } = {},
) {
  const child = spawn("bash", ["-c", `ulimit -S -c 0 -f 1000000; ${script}`, "bash", ...argv], {
    detached: true,
    stdio,
    env: { ...ENV, ...env },
    ...rest,
  });
  live.add(child);
  guardMemory();
  const timer = setTimeout(() => killGroup(child), seconds * 1000);
  const run = { child, stdout: "", stderr: "", stop: () => killGroup(child) };
  for (const name of ["stdout", "stderr"]) {
    child[name]?.setEncoding(rest.encoding ?? "utf8").on("data", (text) => {
      run[name] += text;
      if (run[name].length > 2 ** 25) killGroup(child);
    });
  }
  child.on("exit", () => killGroup(child));
  run.ended = new Promise((done) =>
    child.on("close", (status, signal) => {
      clearTimeout(timer);
      done({ status: signal ?? status, stdout: run.stdout, stderr: run.stderr });
    }),
  );
  return run;
}

/** Resolves to { status, stdout, stderr }; the status of a killed script is the signal's name. */
export const shell = (script, argv, options) => launch(script, argv, options).ended;

/** For set-up, which may use the network. Resolves to the script's output, and throws if it fails. */
export async function must(script, argv, options) {
  const env = { ...onlineEnv(), ...options?.env };
  const result = await shell(script, argv, { seconds: 600, ...options, env });
  if (result.status !== 0) throw new Error(`${script}: ${result.stderr}`);
  return result.stdout.trim();
}

export async function until(condition, what, seconds = PATIENCE_SECONDS) {
  const deadline = Date.now() + seconds * 1000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
    await new Promise((done) => setTimeout(done, 10));
  }
}
