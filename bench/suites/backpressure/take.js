// A take is one run of a program on several runtimes at once, with readers that all do the same.
import { setTimeout as delay } from "node:timers/promises";
import { errorLine } from "../../base/errors.js";
import { size } from "../../base/numbers.js";
import { crashOf } from "../../probe/symptoms.js";
import { interruption } from "../../process/cleanup.js";
import { hasPausedEnough, isQueueGrowing, takeSample } from "./activity.js";
import { addFrame } from "./frames.js";

/** @import { Recording, Session } from "../../probe/session.js" */
/** @import { Watched } from "./activity.js" */
/** @import { ReaderAction } from "./frames.js" */
/** @import { Replay } from "./schema.js" */
/** @import { Finding, Verdict } from "./verdicts.js" */

/** @typedef {(reader: (session: Session) => Promise<unknown>) => Promise<Recording>} Recorder
 *   It runs the program once, against the given reader. */
/** @typedef {Finding & { replay?: Replay }} Outcome */

/** In slow motion, a program runs for this long at a time: about the least that a timer can measure. */
const BURST_MS = 2;
const POLL_MS = 20;

/** Waits until the condition holds, or the time is up. @param {() => boolean} condition */
export async function waitFor(condition, seconds = Infinity) {
  const deadline = performance.now() + 1000 * seconds;
  while (!condition() && performance.now() < deadline)
    await delay(POLL_MS, undefined, { signal: interruption });
}

/**
 * Returns what the program did about a stall.
 * @param {Watched} watched
 * @param {Verdict} otherwise The verdict on a program whose pipe never filled.
 * @returns {Finding}
 */
function judge({ seen, replay: { frames, ending } }, otherwise) {
  if (seen === "queues" || ending?.capped) {
    const backlogs = frames.map(({ offered, pipe, delivered }) => offered - pipe - delivered);
    return { verdict: "queues", detail: size(Math.max(0, ...backlogs)) };
  }
  if (seen) return { verdict: seen, detail: "" };
  const atEnd = frames.find(({ hasEnded }) => hasEnded);
  if (atEnd?.reader === "stall")
    return ending?.crash
      ? { verdict: "crashes", detail: ending.crash }
      : { verdict: "exits", detail: "" };
  const hasFilled = frames.some(({ reader, isFull }) => reader === "stall" && isFull);
  return { verdict: hasFilled ? "not seen" : otherwise, detail: "" };
}

export class Take {
  /** @type {Map<string, Watched>} The run on each runtime that has started, by the runtime's name. */
  lanes = new Map();
  /** @type {number | undefined} A growing queue is slowed to this many bytes of memory a second. */
  growth;
  /** @type {number | undefined} A slow reader takes this many bytes every few milliseconds. */
  perStep;
  /** True if the reader stalled for long enough that a pipe which did not fill never would. */
  hasStalledFully = false;
  #isStopped = false;
  #start = performance.now();
  #outcomes;

  /**
   * Starts the programs.
   * @param {Map<string, Recorder>} recorders
   * @param {ReaderAction} reader What the readers do. It may be changed at any time.
   */
  constructor(recorders, reader) {
    this.reader = reader;
    this.#outcomes = new Map(
      [...recorders].map(([name, record]) => [name, this.#run(name, record)]),
    );
    // A run that fails is reported by whoever asks for its outcome, which may be much later.
    for (const outcome of this.#outcomes.values()) outcome.catch(() => {});
  }

  /** @param {(watched: Watched) => unknown} test @returns {boolean} True if it holds on every runtime. */
  every(test) {
    return this.lanes.size === this.#outcomes.size && [...this.lanes.values()].every(test);
  }

  /** Stops the programs that are still running, and returns what each runtime did. */
  async stop() {
    this.#isStopped = true;
    await Promise.allSettled(this.#outcomes.values());
    return this.#outcomes;
  }

  /**
   * Runs the program in short bursts for as long as its queue grows. At full speed it would reach the
   * memory cap within seconds.
   * @param {Watched} watched
   */
  async #slowDown(watched) {
    const { session } = watched;
    const isDone = () => Boolean(session.end) || this.#isStopped;
    while (!isDone()) {
      const before = session.now;
      await delay(BURST_MS, undefined, { signal: interruption });
      const { growth } = this;
      watched.isSlowed = growth !== undefined && isQueueGrowing(watched);
      if (!growth || !watched.isSlowed) continue;
      session.child.kill("SIGSTOP");
      await waitFor(() => isDone() || hasPausedEnough(before, session.now, growth));
      session.child.kill("SIGCONT");
    }
    watched.isSlowed = false;
  }

  /**
   * Makes one reader obey, until the program has ended and nothing more can be read.
   * @param {Watched} watched
   */
  async #obey(watched) {
    const { session, replay } = watched;
    while (!this.#isStopped) {
      const { reader } = this;
      const hasChanged = () => this.reader !== reader || this.#isStopped;
      session.onSample = () => {
        if (this.#isStopped) return;
        takeSample(watched);
        addFrame(replay, watched, reader, (performance.now() - this.#start) / 1000);
      };
      if (reader === "close") session.leave();
      if (reader === "read") await session.read(Infinity, hasChanged, this.perStep);
      else await session.stall(Infinity, hasChanged);
      if (session.end && !session.pipe?.held) return;
      // The output of a program that has ended stays in the pipe for as long as the reader stalls.
      await waitFor(hasChanged);
    }
  }

  /** @param {string} name @param {Recorder} record @returns {Promise<Outcome>} */
  async #run(name, record) {
    /** @type {Replay} */
    const replay = { frames: [] };
    const recording = await record((session) => {
      const flags = { isWriting: true, isSlowed: false, isOver: false };
      const watched = { session, replay, full: [], ...flags };
      this.lanes.set(name, watched);
      return Promise.all([this.#obey(watched), this.#slowDown(watched)]);
    });
    const watched = /** @type {Watched} */ (this.lanes.get(name));
    const crash = crashOf(recording, [])?.message;
    const said = replay.ending?.status ? errorLine(`${recording.errors.start}`) : "";
    if (replay.ending && crash) replay.ending.crash = crash;
    else if (replay.ending && said) replay.ending.said = said;
    watched.isOver = true;
    return { ...judge(watched, this.hasStalledFully ? "never fills" : "not seen"), replay };
  }
}
