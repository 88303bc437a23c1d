// Starts processes and scratch folders, and sees to it that none outlives the command.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { causeOf } from "../errors.js";
import { memoryOf } from "./usage.js";

/** Cleans up when its stdin closes, which even a SIGKILL of this process brings about. */
const REAPER = `
while IFS= read -r line; do case $line in
  groups*) groups=\${line#groups} ;;
  *) set -- "$@" "$line" ;;
esac; done
for group in $groups; do kill -9 "-$group"; done
rm -rf -- "$@"`;

/** For programs that may eat memory. A queue can grow by gigabytes a second, and none may reach 512 MiB. */
export const MEMORY_CAP = { bytes: 320 * 2 ** 20, everyMs: 10 };

/** Enough of stderr to hold an error and its stack trace. */
const STDERR_KEPT = 16384;

/** @type {Set<Child>} */
const running = new Set();
/** @type {string[]} */
const folders = [];
/** @type {import("node:child_process").ChildProcess | undefined} */
let reaper;
/** @type {AbortController | undefined} */
let interrupted;

/** @param {string} line */
function tellReaper(line) {
  reaper ??= spawn("/bin/sh", ["-c", REAPER], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  reaper.stdin?.write(`${line}\n`);
}

const listGroups = () => tellReaper(`groups ${[...running].map(({ pid }) => pid).join(" ")}`);

/** @returns {AbortSignal} Aborted, with the signal's name, by Ctrl-C and its kin. */
export function interruption() {
  if (interrupted) return interrupted.signal;
  const controller = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"]) {
    process.on(signal, () => controller.abort(signal));
  }
  // Suspended, this process could not hold its children to their memory caps.
  process.on("SIGTSTP", () => {});
  interrupted = controller;
  return controller.signal;
}

/** @param {string} [parent] */
export function scratchFolder(parent = tmpdir()) {
  const folder = mkdtempSync(join(resolve(parent), "yes-ports-"));
  folders.push(folder);
  // The reaper reads lines, and half a path must never reach its rm.
  if (!folder.includes("\n")) tellReaper(folder);
  return folder;
}

/**
 * @typedef {object} Launch
 * @property {number | "pipe"} [stdin]
 * @property {number | "pipe"} [stdout]
 * @property {NodeJS.ProcessEnv} [env]
 * @property {string | undefined} [cpu] To pin to.
 * @property {{ bytes: number, everyMs: number }} [cap] On resident memory.
 */

/** A process, in a group of its own so that whatever it starts is stopped with it. */
export class Child {
  stderr = "";
  capped = false;
  /** @type {{ status: number | null, signal: string | null, error?: unknown } | undefined} */
  ended;

  /** @param {string[]} argv @param {Launch} [launch] */
  constructor(argv, { stdin, stdout, env, cpu, cap } = {}) {
    interrupted?.signal.throwIfAborted();
    const [file = "", ...args] = cpu === undefined ? argv : ["taskset", "-c", cpu, ...argv];
    // The caller's runtime settings would slow some contenders and not others.
    const { NODE_OPTIONS, NODE_EXTRA_CA_CERTS, BUN_OPTIONS, FORCE_COLOR, ...inherited } =
      process.env;
    this.process = spawn(file, args, {
      detached: true,
      stdio: [stdin ?? "ignore", stdout ?? "ignore", "pipe"],
      env: { ...inherited, LC_ALL: "C", NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1", ...env },
    });
    this.pid = this.process.pid ?? 0;
    this.process.stdin?.on("error", () => {});
    this.process.stderr?.setEncoding("utf8").on("data", (text) => {
      if (this.stderr.length < STDERR_KEPT) this.stderr += text;
    });
    const guard = cap && setInterval(() => this.#enforce(cap.bytes), cap.everyMs);
    /** @type {Promise<void>} */
    this.exited = new Promise((done) => {
      /** @param {NonNullable<Child["ended"]>} ended */
      const finish = (ended) => {
        clearInterval(guard);
        this.kill();
        running.delete(this);
        listGroups();
        // Its last words may still be on their way; a process that it left behind could hold
        // stderr open for ever.
        const settle = () => {
          this.ended ??= ended;
          done();
        };
        const patience = setTimeout(settle, 200);
        this.process.on("close", () => {
          clearTimeout(patience);
          settle();
        });
      };
      this.process.on("exit", (status, signal) => finish({ status, signal }));
      this.process.on("error", (error) => finish({ status: 127, signal: null, error }));
    });
    if (this.pid) running.add(this);
    listGroups();
  }

  /** @param {number} bytes */
  #enforce(bytes) {
    if ((memoryOf(this.pid)?.now ?? 0) < bytes) return;
    this.capped = true;
    this.kill();
  }

  /** @param {NodeJS.Signals} [signal] */
  kill(signal = "SIGKILL") {
    try {
      if (running.has(this)) process.kill(-this.pid, signal);
    } catch {
      // The whole group has gone already.
    }
  }

  stop() {
    this.kill();
    return this.exited;
  }

  /** The line of stderr most likely to name the cause. */
  get complaint() {
    const lines = this.stderr.split("\n").map((line) => line.trim());
    const named = lines.find((line) => /^(Uncaught )?(\w*error|E[A-Z]+)\b.*:/i.test(line));
    return (named ?? lines.findLast(Boolean) ?? "").slice(0, 200);
  }

  /** How it ended, in words. */
  get fate() {
    if (this.capped) return "passed the memory cap";
    if (this.ended?.error) return `could not start: ${causeOf(this.ended.error)}`;
    const how = this.ended?.signal
      ? `killed by ${this.ended.signal}`
      : `exited with status ${this.ended?.status}`;
    return this.complaint ? `${how}: ${this.complaint}` : how;
  }
}

export async function stopAll() {
  await Promise.all([...running].map((child) => child.stop()));
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
  const last = reaper;
  if (last?.exitCode === null) await new Promise((done) => last.on("exit", done).stdin?.end());
}

/**
 * @template T
 * @param {Promise<T>} work
 * @param {number} seconds
 * @param {string} complaint
 * @returns {Promise<T>}
 */
export function within(work, seconds, complaint) {
  return new Promise((done, fail) => {
    const timer = setTimeout(() => fail(new Error(complaint)), seconds * 1000);
    work.then(done, fail).finally(() => clearTimeout(timer));
  });
}

/**
 * @param {string[]} argv
 * @returns {Promise<string>} The first line that it prints, even if it never stops; "" if none.
 */
export async function firstLineOf(argv) {
  const child = new Child(argv, { stdout: "pipe" });
  const printed = new Promise((done) => child.process.stdout?.once("data", done).on("close", done));
  const text = await within(printed, 10, "").catch(() => "");
  child.process.stdout?.destroy();
  await child.stop();
  return (
    String(text || "")
      .split("\n", 1)[0]
      ?.slice(0, 200)
      .trim() ?? ""
  );
}
