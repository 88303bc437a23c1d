// Runs a program with nothing but Node's own means: it needs no shell and no other tool.
import { spawn } from "node:child_process";
import { closeSync, fstatSync, openSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { guardMemory } from "./memory-guard.js";
import { HAS_PROC, untilAtRest } from "./processes.js";
import { ENV, scratch, WINDOWS } from "./project.js";

const folder = scratch();
const live = new Set();
let serial = 0;
process.on("exit", () => {
  for (const child of live) child.kill("SIGKILL");
});

/** Bounds an endless writer. Emulation is slow. */
const LIMITS = { milliseconds: 240_000, bytes: 2 ** 27 };

/** Bun says this on stderr under Wine, beside any package.json. */
const withoutNoise = (bytes) =>
  WINDOWS
    ? Buffer.from(
        bytes.toString("latin1").replace(/Internal error: directory mismatch.*\n/g, ""),
        "latin1",
      )
    : bytes;

/**
 * `reader(child)` may pause, resume or destroy its stdout; by default all is read at once. With
 * `file`, stdout and stderr share one.
 */
export function run([program, ...args], { reader, file, env, cwd } = {}) {
  const path = join(folder, `${serial++}`);
  const fd = file ? openSync(path, "a") : "pipe";
  const child = spawn(program, args, {
    stdio: ["pipe", fd, fd],
    env: { ...ENV, ...env },
    cwd,
    timeout: LIMITS.milliseconds,
    killSignal: "SIGKILL",
  });
  live.add(child);
  guardMemory();
  const fileGuard =
    file && setInterval(() => fstatSync(fd).size > LIMITS.bytes && child.kill("SIGKILL"), 100);
  const chunks = { stdout: [], stderr: [] };
  let bytes = 0;
  for (const name of ["stdout", "stderr"]) {
    child[name]?.on("data", (chunk) => {
      chunks[name].push(chunk);
      bytes += chunk.length;
      if (bytes > LIMITS.bytes) child.kill("SIGKILL");
    });
  }
  child.stdin.on("error", () => {});
  if (reader) reader(child);
  else child.stdin.end();
  return new Promise((done, fail) => {
    child.on("error", fail).on("close", (status, signal) => {
      live.delete(child);
      clearInterval(fileGuard);
      if (file) closeSync(fd);
      const [stdout, stderr] = [
        file ? readFileSync(path) : Buffer.concat(chunks.stdout),
        Buffer.concat(chunks.stderr),
      ].map(withoutNoise);
      rmSync(path, { force: true });
      done({ status: signal ?? status, bytes: stdout, stdout: `${stdout}`, stderr: `${stderr}` });
    });
  });
}

/** Leaves once it has this much, and then ends the program's input. */
export const leavesAfter = (bytes) => (child) => {
  let total = 0;
  child.stdout.on("close", () => child.stdin.end());
  child.stdout.on("data", (chunk) => {
    total += chunk.length;
    if (total >= bytes) child.stdout.destroy();
  });
};

/**
 * Stalls after the first bytes until the program can get no further, and then resumes or leaves.
 * Only Linux shows when that is. Elsewhere the stall has a fixed length, so a test must assert only
 * what holds whether or not the output has filled by then.
 */
export const stallsThen = (action) => (child) =>
  child.stdout.once("data", async () => {
    child.stdout.pause();
    await (HAS_PROC ? untilAtRest(child.pid) : delay(300));
    child.stdout[action]();
  });
