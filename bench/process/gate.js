// A program whose start is timed. A shell waits on descriptor 3 to start it: forking this large
// process instead would add milliseconds to every contender, and hide how far ahead a C program is.

import { sum } from "simple-statistics";
import { EarlyEnd } from "../base/errors.js";
import { Child, withTimeout } from "./child.js";
import { JOB_LIMIT, LOOSE_CAP } from "./limits.js";
import { onPath } from "./programs.js";

/** @import { Launch } from "./child.js" */

const WAIT = "echo >&3; read -r _ <&3";
/** bash's `times` counts milliseconds, and dash's only hundredths of a second. */
const SHELL = onPath("bash").map((bash) => [bash, "--posix"])[0] ?? ["/bin/sh"];

/** @typedef {{ seconds: number, writerCpu: number, peakBytes: number | null }} Timing */

export class GatedChild extends Child {
  /**
   * @param {string[]} argv
   * @param {Launch & { before?: string, endless?: boolean }} launch `before` is shell code. An
   *   endless program replaces the shell, as nobody will ask what time it took.
   */
  constructor(argv, { before = "", endless, ...launch }) {
    const run = endless ? 'exec "$@" 3>&-' : '"$@" 3>&-; status=$?; times >&3; exit $status';
    const script = [before, WAIT, run].join("\n");
    super([...SHELL, "-c", script, "sh", ...argv], { cap: LOOSE_CAP, ...launch, third: "pipe" });
  }

  #lines = this.linesOf(3);

  async #nextLine() {
    const { value, done } = await this.#lines.next();
    if (!done) return value;
    await this.exited;
    throw new EarlyEnd(this);
  }

  /** @returns {Promise<number>} When it was started, by `performance.now`. */
  async open() {
    await this.#nextLine();
    const start = performance.now();
    /** @type {import("node:net").Socket} */ (this.process.stdio[3]).write("\n");
    return start;
  }

  /** @returns {Promise<Timing>} Starts it, and settles as it ends. */
  time() {
    const run = async () => {
      const start = await this.open();
      await this.#nextLine();
      const seconds = (performance.now() - start) / 1000;
      const times = [...(await this.#nextLine()).matchAll(/(\d+)m(\d+)[.,](\d+)s/g)];
      const writerCpu = sum(
        times.map(([, minutes, whole, part]) => 60 * Number(minutes) + Number(`${whole}.${part}`)),
      );
      return { seconds, writerCpu, peakBytes: this.peakBytes || null };
    };
    return withTimeout(run(), JOB_LIMIT, `still running after ${JOB_LIMIT} s`);
  }

  /** @returns {Promise<Timing>} Starts it, and settles once nothing of it is left. */
  async finish() {
    try {
      const timing = await this.time();
      await this.exited;
      return timing;
    } finally {
      await this.stop();
    }
  }
}
