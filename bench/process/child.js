import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { causeOf, errorLine, TimedOut } from "../base/errors.js";
import { interruption, track } from "./cleanup.js";
import { system } from "./system/index.js";

/** This much of stderr is enough to hold an error and its stack trace. */
const STDERR_KEPT = 16384;

/** The caller's environment, without the variables that compare.sh added. */
export const USER_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("YES_PORTS_")),
);

/** The caller's runtime settings would slow some contenders and not others. */
const { NODE_OPTIONS, NODE_EXTRA_CA_CERTS, BUN_OPTIONS, FORCE_COLOR, ...inherited } = process.env;
export const NEUTRAL_ENV = { ...inherited, LC_ALL: "C", NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1" };

/**
 * @typedef {object} Launch
 * @property {number | "pipe" | undefined} [stdin]
 * @property {number | "pipe" | undefined} [stdout]
 * @property {number | undefined} [stderr] By default it is kept in `Child.stderr`.
 * @property {number | "pipe" | undefined} [third] Its descriptor 3.
 * @property {NodeJS.ProcessEnv | undefined} [env] The whole environment.
 * @property {string | undefined} [cpu] The CPU to pin it to.
 * @property {{ bytes: number, everyMs: number } | undefined} [cap] The bound on its resident memory.
 * @property {boolean} [keepOrphans] What it started may run on after it, until `stop`.
 */

/** @typedef {{ status: number | null, signal: string | null, error?: unknown }} Ending */

let serial = 0;

/** A process and all that it starts, which are measured, capped and stopped as one. */
export class Child {
  stderr = "";
  capped = false;
  /** The most resident memory seen so far. */
  peakBytes = 0;
  /** @type {Ending | undefined} */
  ended;
  /** @type {number[]} */
  targets = [];
  /** This tag is inherited through the environment, and so marks a descendant that has left the process group. */
  #tag = `${process.pid}-${`${serial++}`.padStart(6, "0")}`;
  /** @type {NodeJS.Timeout | undefined} */
  #guard;

  /** @param {string[]} argv @param {Launch} [launch] */
  constructor(argv, launch = {}) {
    const { stdin, stdout, stderr, third, env = NEUTRAL_ENV, cpu, cap, keepOrphans } = launch;
    interruption.throwIfAborted();
    const [file = "", ...args] = cpu === undefined ? argv : [...system.pinTo(cpu), ...argv];
    this.process = spawn(file, args, {
      detached: true,
      stdio: [stdin ?? "ignore", stdout ?? "ignore", stderr ?? "pipe", third ?? "ignore"],
      env: { ...env, YES_PORTS_TAG: this.#tag },
    });
    this.pid = this.process.pid ?? 0;
    for (const stream of this.process.stdio ?? []) stream?.on("error", () => {});
    this.process.stderr?.setEncoding("utf8").on("data", (text) => {
      // Both ends are kept: an error may come first, or after much other output.
      const all = this.stderr + text;
      const half = STDERR_KEPT / 2;
      this.stderr = all.length > STDERR_KEPT ? all.slice(0, half) + all.slice(-half) : all;
    });
    if (cap) this.#guard = setInterval(() => this.#enforce(cap.bytes), cap.everyMs);
    /** @type {Promise<void>} */
    this.exited = new Promise((done) => {
      /** @param {Ending} ended */
      const finish = (ended) => {
        if (!keepOrphans) this.#release();
        // The end of stderr may still be on its way, but an orphan could hold it open for ever.
        const settle = () => {
          clearTimeout(timer);
          this.ended ??= ended;
          done();
        };
        const timer = setTimeout(settle, 200);
        this.process.on("close", settle);
      };
      this.process.on("exit", (status, signal) => finish({ status, signal }));
      this.process.on("error", (error) => finish({ status: 127, signal: null, error }));
    });
    if (this.pid) this.targets = [-this.pid, this.pid];
    track(this);
  }

  /**
   * @param {boolean} [thorough] True if none may be missed, whatever the listing costs.
   * @returns {number[]} The process and its descendants, those that have left its group too.
   */
  pids(thorough = false) {
    if (this.targets.length === 0) return [];
    const all = system.processes(thorough);
    const members = new Set(
      all
        .filter(
          ({ pid, group, tag }) =>
            group === this.pid || tag === this.#tag || this.targets.includes(pid),
        )
        .map(({ pid }) => pid),
    );
    // A Set's iterator also visits what is added on the way.
    for (const member of members) {
      for (const { pid, parent } of all) if (parent === member) members.add(pid);
    }
    const targets = [-this.pid, ...members];
    if (`${targets}` !== `${this.targets}`) track(Object.assign(this, { targets }));
    return [...members];
  }

  /** @returns {number | undefined} Resident bytes; undefined once all have ended. */
  memory(pids = this.pids()) {
    const memory = system.memoryOf(pids);
    this.peakBytes = Math.max(this.peakBytes, memory?.peak ?? 0);
    return memory?.now;
  }

  /** @param {number} bytes */
  #enforce(bytes) {
    if ((this.memory() ?? 0) < bytes) return;
    this.capped = true;
    this.kill();
  }

  /** @param {NodeJS.Signals} [signal] */
  kill(signal = "SIGKILL") {
    const signalled = new Set();
    // A process may fork between the listing and the signal, so list until nothing is new.
    for (let fresh = true; fresh; ) {
      this.pids(signal === "SIGKILL");
      const targets = this.targets.filter((target) => !signalled.has(target));
      for (const target of targets) {
        signalled.add(target);
        try {
          process.kill(target, signal);
        } catch {
          // It has gone already.
        }
      }
      fresh = targets.length > 0;
    }
  }

  #release() {
    clearInterval(this.#guard);
    this.kill();
    track(Object.assign(this, { targets: [] }));
  }

  stop() {
    this.#release();
    return this.exited;
  }

  /** @param {1 | 2 | 3} fd A descriptor that was given as "pipe", or the default stderr. */
  linesOf(fd) {
    const input = /** @type {import("node:stream").Readable} */ (this.process.stdio[fd]);
    return createInterface({ input })[Symbol.asyncIterator]();
  }

  /** How it ended, in words. */
  get exitDescription() {
    if (this.capped) return "passed the memory cap";
    if (this.ended?.error) return `could not start: ${causeOf(this.ended.error)}`;
    const how = this.ended?.signal
      ? `killed by ${this.ended.signal}`
      : `exited with status ${this.ended?.status}`;
    const line = errorLine(this.stderr);
    return line ? `${how}: ${line}` : how;
  }
}

/**
 * @template T
 * @param {Promise<T>} work
 * @param {number} seconds
 * @param {string} message The message of the error when the time is up.
 * @returns {Promise<T>}
 */
export function withTimeout(work, seconds, message) {
  return new Promise((done, fail) => {
    const timer = setTimeout(() => fail(new TimedOut(message)), seconds * 1000);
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
  const text = await withTimeout(printed, 10, "").catch(() => "");
  child.process.stdout?.destroy();
  await child.stop();
  return (
    String(text || "")
      .split("\n", 1)[0]
      ?.slice(0, 200)
      .trim() ?? ""
  );
}
