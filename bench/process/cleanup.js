// Sees to it that no process or scratch folder outlives the command.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join, resolve } from "node:path";

/** @import { ChildProcess } from "node:child_process" */

/** Cleans up when its stdin closes, which even a SIGKILL of this process brings about. */
const REAPER = `
while IFS= read -r line; do case $line in
  kill*) targets=\${line#kill} ;;
  *) set -- "$@" "$line" ;;
esac; done
# On Linux, the tag also finds a process that left its group after the last list was sent.
for file in $(grep -lsz "^YES_PORTS_TAG=$PPID-" /proc/[0-9]*/environ); do
  folder=\${file%/environ}
  targets="$targets \${folder#/proc/}"
done
for target in $targets; do kill -9 "$target"; done
rm -rf -- "$@"`;

/** @typedef {{ targets: number[], stop: () => Promise<void> }} Running `targets` are for kill(2). */

/** @type {Set<Running>} */
const running = new Set();
/** @type {string[]} */
const folders = [];
/** @type {ChildProcess | undefined} */
let reaper;
/** @type {string | undefined} */
let shared;
const interrupted = new AbortController();

/** @param {string} line */
function sendToReaper(line) {
  reaper ??= spawn("/bin/sh", ["-c", REAPER], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  reaper.stdin?.write(`${line}\n`);
}

/** @param {Running} child Call again when its targets change. With none, it is forgotten. */
export function track(child) {
  if (child.targets.length > 0) running.add(child);
  else running.delete(child);
  sendToReaper(`kill ${[...running].flatMap(({ targets }) => targets).join(" ")}`);
}

/** Aborted, with the signal's name, by Ctrl-C and the like, once `catchSignals` has been called. */
export const interruption = interrupted.signal;

/** As a shell reports death by that signal. */
export const interruptedStatus = () =>
  128 + Number(Reflect.get(constants.signals, interruption.reason));

export function catchSignals() {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"]) {
    if (signal === "SIGHUP" && process.env.YES_PORTS_NOHUP) continue;
    process.on(signal, () => interrupted.abort(signal));
  }
  // Suspended, this process could not hold its children to their memory caps.
  process.on("SIGTSTP", () => {});
}

/** @param {string} [parent] */
export function scratchFolder(parent = tmpdir()) {
  const folder = mkdtempSync(join(resolve(parent), "yes-ports-"));
  folders.push(folder);
  // The reaper reads lines, and half a path must never reach its rm.
  if (!folder.includes("\n")) sendToReaper(folder);
  return folder;
}

/** One folder for small files that anyone may need. */
export function sharedScratch() {
  shared ??= scratchFolder();
  return shared;
}

export async function cleanUp() {
  await Promise.all([...running].map((child) => child.stop()));
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
  const last = reaper;
  reaper = shared = undefined;
  if (last?.exitCode === null) await new Promise((done) => last.on("exit", done).stdin?.end());
}
