// This file runs --watch: one program on each runtime at once, with a reader that the viewer controls.
import { setTimeout as delay } from "node:timers/promises";
import { crashOf } from "../../probe/symptoms.js";
import { interruption } from "../../process/cleanup.js";
import { activityOf, hasPausedEnough, takeSample } from "./activity.js";
import { Display, isLive } from "./display.js";
import { FILL_TIMEOUT, leave, stallAndResume } from "./experiments.js";
import { Keys } from "./keys.js";
import { judgeStall } from "./verdicts.js";

/** @import { Recording, Session } from "../../probe/session.js" */
/** @import { Lesson } from "../lessons.js" */
/** @import { Watched } from "./activity.js" */
/** @import { Finding } from "./verdicts.js" */

/** Seconds of reading before the scripted stall. A lesson that eats memory must live to see the stall. */
const READ_BEFORE_STALL = 0.3;
/** In slow motion, a program runs for this long at a time: about the least that a timer can measure. */
const BURST_MS = 2;
const KEY_POLL_MS = 30;

/** @param {() => boolean} condition */
async function waitFor(condition) {
  while (!condition()) await delay(KEY_POLL_MS, undefined, { signal: interruption });
}

/**
 * Runs the program in short bursts for as long as it queues. At full speed it would reach the memory
 * cap within seconds.
 * @param {Watched} watched
 * @param {() => boolean} isDone
 */
async function slowWhileQueueing(watched, isDone) {
  const { session } = watched;
  while (!isDone()) {
    const before = session.now;
    await delay(BURST_MS, undefined, { signal: interruption });
    watched.isSlowed = activityOf(watched) === "queues";
    if (!watched.isSlowed) continue;
    session.child.kill("SIGSTOP");
    await waitFor(() => isDone() || hasPausedEnough(before, session.now));
    session.child.kill("SIGCONT");
  }
  watched.isSlowed = false;
}

/**
 * Makes the reader do what the keys say, until the program ends or the viewer drops this run.
 * @param {Watched} watched
 * @param {Keys} keys
 * @param {() => boolean} isDropped
 */
async function followKeys(watched, keys, isDropped) {
  const { session } = watched;
  const isDone = () => Boolean(session.end) || isDropped();
  async function obey() {
    while (!isDone()) {
      const { reader } = keys;
      const hasChanged = () => keys.reader !== reader || isDropped();
      if (reader === "close") session.leave();
      await session[reader === "read" ? "read" : "stall"](Infinity, hasChanged);
    }
    // What the program left in the pipe has been delivered, and must not show as lost.
    if (session.end) await session.read(FILL_TIMEOUT);
  }
  await Promise.all([obey(), slowWhileQueueing(watched, isDone)]);
}

/**
 * Makes the reader read, stall, resume and leave. A key press cuts this short.
 * @param {Session} session
 * @param {Display} display
 * @param {{ endless: boolean, seconds: number }} script
 */
async function followScript(session, display, { endless, seconds }) {
  // The runtimes take different times to start, and their columns should move in step.
  const allStarted = () =>
    [...display.columns.values()].every(({ session }) => session.delivered > 0 || session.end);
  // A program that ends must keep its output for the stall, so only its first bytes are read.
  await session.read(FILL_TIMEOUT, allStarted, endless ? undefined : 1);
  const before = endless ? READ_BEFORE_STALL : 0;
  await stallAndResume(session, { before, stall: seconds, after: seconds });
  if (!session.end && !session.cutShort?.()) await leave(session);
}

/**
 * Returns the verdict to save for one run.
 * @param {Watched} watched
 * @param {Recording} recording
 * @param {boolean} wasScripted
 * @returns {Finding}
 */
function conclude({ seen }, recording, wasScripted) {
  const finding = judgeStall(recording);
  // judgeStall needs the script's stalls. It also takes the garbage that a spin makes for a queue.
  if (wasScripted && (recording.cap || seen !== "spins")) return finding;
  const verdict = seen ?? "not seen";
  return verdict === finding.verdict ? finding : { ...finding, verdict, detail: "" };
}

/**
 * Opens the display, and returns the function that watches the program on one runtime.
 * @param {Lesson} program
 * @param {string[]} order The runtimes' names, from left to right.
 * @param {{ seconds: number, timed: boolean }} script The script's stall lasts for `seconds`. A
 *   terminal gets the script only if `timed` is true, and otherwise waits for keys.
 */
export function startWatching({ name, endless }, order, { seconds, timed }) {
  const hasKeyboard = isLive() && process.stdin.isTTY;
  const keys = new Keys(hasKeyboard && !timed ? "unstarted" : "script");
  if (hasKeyboard) keys.listenTo(process.stdin);
  const isScripted = () => keys.reader === "script" && !keys.hasQuit;
  const title = `${name}: the reader ${isScripted() ? "reads, stalls, resumes and leaves" : "follows your keys"}`;
  const display = new Display(title, order, keys);
  if (!isScripted()) display.draw();

  /**
   * @param {string} runtime
   * @param {(reader: (session: Session) => Promise<void>) => Promise<Recording>} record Runs the program.
   * @param {() => boolean} isDropped
   */
  async function watchOnce(runtime, record, isDropped) {
    const recording = await record(async (session) => {
      /** @type {Watched} */
      const watched = { session, full: [], isSlowed: false, isOver: false };
      display.show(runtime, watched);
      session.onSample = () => {
        takeSample(watched);
        display.drawIfDue();
      };
      if (isScripted()) {
        session.cutShort = () => !isScripted();
        await followScript(session, display, { endless, seconds });
        session.cutShort = undefined;
      }
      if (!isScripted()) await followKeys(watched, keys, isDropped);
    });
    const watched = /** @type {Watched} */ (display.columns.get(runtime));
    watched.crash = crashOf(recording, [])?.message;
    watched.isOver = true;
    if (isLive() || display.isOver) display.draw();
    return conclude(watched, recording, isScripted());
  }

  /** @param {string} runtime @param {Parameters<typeof watchOnce>[1]} record */
  return async function watchOn(runtime, record) {
    await waitFor(() => keys.reader !== "unstarted" || keys.hasQuit);
    /** @type {Finding} */
    let finding = { verdict: "not seen", detail: "" };
    while (!keys.hasQuit) {
      const { restarts } = keys;
      const isDropped = () => keys.hasQuit || keys.restarts !== restarts;
      finding = await watchOnce(runtime, record, isDropped);
      if (isScripted()) return finding;
      await waitFor(isDropped);
    }
    display.draw();
    return finding;
  };
}
