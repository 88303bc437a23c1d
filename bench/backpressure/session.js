import { closeSync, openSync, readSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Child, MEMORY_CAP } from "../run/processes.js";
import { cpuOf, memoryOf } from "../run/usage.js";
import { openDestination } from "./destinations.js";

const STEP_MS = 4;
export const WITNESS = "bench/backpressure/witness.js";

/**
 * @typedef {object} Subject
 * @property {string[]} argv
 * @property {import("./destinations.js").Kind} destination
 * @property {import("./destinations.js").Libc} libc
 * @property {string} folder For scratch files.
 */

/**
 * @typedef {Record<"time" | "offered" | "largest" | "turns" | "delivered" | "memory" | "cpu", number>} Moment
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

  /** @param {Subject} subject */
  constructor({ argv, destination, libc, folder }) {
    this.destination = destination;
    this.path = join(folder, `witness-${serial++}`);
    this.witness = openSync(this.path, "w+");
    this.output = openDestination(destination, libc, `${this.path}.out`);
    this.child = new Child(argv, {
      stdout: this.output.fd,
      cap: MEMORY_CAP,
      env: { YES_PORTS_WITNESS: this.path },
    });
    /** @type {Moment} */
    this.now = { time: 0, offered: 0, largest: 0, turns: 0, delivered: 0, memory: 0, cpu: 0 };
  }

  /** @param {boolean} reading */
  step(reading) {
    const counts = new Float64Array(3);
    const delivered = this.now.delivered + (reading ? this.output.take() : 0);
    readSync(this.witness, counts, 0, counts.byteLength, 0);
    const [offered = 0, largest = 0, turns = 0] = counts;
    const { pid } = this.child;
    this.now = {
      time: (performance.now() - this.#start) / 1000,
      offered,
      largest,
      turns,
      delivered,
      memory: memoryOf(pid)?.now ?? this.now.memory,
      cpu: cpuOf(pid) ?? this.now.cpu,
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
    const session = new Session(subject);
    try {
      return await experiment(session);
    } finally {
      await session.child.stop();
      session.output.close();
      closeSync(session.witness);
      rmSync(session.path, { force: true });
    }
  }
}
