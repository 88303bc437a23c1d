import { closeSync, openSync, readSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { sharedScratch } from "../harness/cleanup.js";
import { MEMORY_CAP } from "../harness/limits.js";
import { Child, NEUTRAL_ENV } from "../harness/processes.js";
import { system } from "../harness/system/index.js";
import { openDestination } from "./destinations.js";

const STEP_MS = 4;
export const WRITE_COUNTER = "bench/probe/write-counter.js";

/**
 * @typedef {object} Subject
 * @property {string[]} argv
 * @property {import("./destinations.js").Kind} destination
 */

/**
 * @typedef {Record<"time" | "offered" | "largest" | "turns" | "delivered" | "memory" | "running", number>} Moment
 * `largest` is the biggest single write so far; `turns` counts the event loop's.
 */

let serial = 0;

/** One run of a program, with this process as a reader that can read, stall or leave. */
export class Session {
  /** @type {Moment[]} */
  history = [];
  /** @type {((session: Session) => void) | undefined} */
  onStep;
  /** @type {"read" | "stall"} */
  manner = "read";
  #start = performance.now();

  /**
   * @param {Subject} subject
   * @param {import("./destinations.js").Destination} output
   * @param {string} path For the write counter's file.
   */
  constructor({ argv, destination }, output, path) {
    this.destination = destination;
    this.counts = openSync(path, "w+");
    this.output = output;
    this.child = new Child(argv, {
      stdout: this.output.fd,
      cap: MEMORY_CAP,
      env: { ...NEUTRAL_ENV, YES_PORTS_COUNTS: path },
    });
    /** @type {Moment} */
    this.now = { time: 0, offered: 0, largest: 0, turns: 0, delivered: 0, memory: 0, running: 0 };
  }

  /** @param {boolean} reading */
  step(reading) {
    const counts = new Float64Array(3);
    const delivered = this.now.delivered + (reading ? this.output.take() : 0);
    readSync(this.counts, counts, 0, counts.byteLength, 0);
    const [offered = 0, largest = 0, turns = 0] = counts;
    this.now = {
      time: (performance.now() - this.#start) / 1000,
      offered,
      largest,
      turns,
      delivered,
      memory: this.child.memory() ?? this.now.memory,
      running: Number(system.isRunning(this.child.pids())),
    };
    this.history.push(this.now);
    this.onStep?.(this);
  }

  /**
   * Goes on until the program ends, the time is up, or `done` says so.
   * @param {"read" | "stall"} manner
   * @param {number} seconds
   * @param {() => boolean} [done]
   * @returns {Promise<boolean>} Whether `done` ended it.
   */
  async spend(manner, seconds, done = () => false) {
    this.manner = manner;
    const deadline = this.now.time + seconds;
    for (;;) {
      this.step(manner === "read");
      if (done()) return true;
      if (this.child.ended || this.now.time >= deadline) return false;
      await delay(STEP_MS);
    }
  }

  /**
   * @template T
   * @param {Subject} subject
   * @param {(session: Session) => Promise<T>} experiment
   */
  static async run(subject, experiment) {
    const path = join(sharedScratch(), `counts-${serial++}`);
    const output = await openDestination(subject.destination, `${path}.out`);
    const session = new Session(subject, output, path);
    try {
      return await experiment(session);
    } finally {
      await session.child.stop();
      session.output.close();
      closeSync(session.counts);
      rmSync(path, { force: true });
    }
  }
}
