// This file works out the picture `program -> queue -> pipe -> reader` from a replay's frames. The
// terminal and the page both draw what it returns, and neither decides anything for itself.
import { size } from "../../base/numbers.js";
import { describeEnd } from "../../probe/symptoms.js";
import { FRAME_SECONDS } from "./frames.js";
import { NORMAL_BACKLOG } from "./verdicts.js";

/** @import { Frame } from "./frames.js" */
/** @import { Replay } from "./schema.js" */

/** @typedef {"running" | "blocked" | "waiting" | "ended"} State */

/**
 * One lane of the picture at one moment. Amounts are in bytes.
 * @typedef {object} View
 * @property {Frame} frame The measurements. Everything else here is derived from them.
 * @property {State} state
 * @property {string} doing A few words that explain the state.
 * @property {boolean} isTurning True if the event loop has had a turn since the last frame.
 * @property {number | undefined} queue What the runtime has accepted and not put into the pipe. It
 *   is undefined where that cannot be known.
 * @property {number} lost What was in the queue when the program ended.
 * @property {number} stuckFor The seconds for which the reader has been reading and nothing was sent.
 * @property {"reading" | "stalled" | "gone" | "finished"} reader
 * @property {[boolean, boolean, boolean]} flows Whether bytes have passed each of the three arrows.
 */

/** The mark on a figure or a word that is derived, and not measured. */
export const DERIVED = "*";
/** A program that uses more than this share of a core is at work, whatever else it does. */
const BUSY_SHARE = 0.5;
/** The queue's gauge is logarithmic. It is empty at 2 KiB, and full after this many doublings, at 8 GiB. */
export const QUEUE_SCALE = { least: 2048, doublings: 22 };
/** Bun sends some of its queue with later writes, so a queue counts as stuck only after this many seconds. */
const STUCK_SECONDS = 1.5;
const READERS = /** @type {const} */ ({ read: "reading", stall: "stalled", close: "gone" });

/** @param {Frame} frame @returns {number} The bytes that have gone into the pipe. */
export const sentBy = ({ pipe, delivered }) => pipe + delivered;

/**
 * The program's own count can lag, and leaves out some calls, so what was sent may be more.
 * @param {Frame} frame
 */
const writtenBy = (frame) => Math.max(frame.offered, sentBy(frame));

/**
 * A count that is too low still rises with each call, even when nothing can be sent.
 * @param {Frame} frame
 * @param {Frame} last
 */
const hasWritten = (frame, last) =>
  frame.offered > last.offered || writtenBy(frame) > writtenBy(last);

/**
 * A change of the reader gets a frame at once, which may be too soon for the event loop to have turned.
 * @param {Frame} frame
 * @param {Frame} last
 */
const isTooSoon = (frame, last) => frame.time - last.time < FRAME_SECONDS / 2;

/** @param {Frame} frame @param {View} before @returns {State} */
function stateOf(frame, { frame: last, state, isTurning }) {
  if (frame.hasEnded) return "ended";
  if (isTooSoon(frame, last)) return state;
  const isStarting = writtenBy(frame) === 0 && frame.turns === 0;
  const isBusy = frame.cpu - last.cpu > BUSY_SHARE * (frame.time - last.time);
  if (isStarting || frame.isSlowed || isBusy || hasWritten(frame, last)) return "running";
  // One turn with room in the pipe is no wait: a program takes such a turn on its way out.
  if (frame.turns > last.turns) return isTurning || frame.isFull ? "waiting" : "running";
  if (!frame.isOnCpu) return "blocked";
  // On a busy machine, a program that has woken for a moment may stand in line for a CPU.
  return last.isOnCpu ? "running" : state;
}

/** Deno puts words of its own before the error's name. @param {Replay["ending"]} ending */
export const errorOf = (ending) =>
  ending?.crash?.replace(/^error: Uncaught (\(in promise\) )?/, "");

/** @param {Replay["ending"]} ending */
function describeEnding(ending) {
  if (!ending) return "";
  if (ending.capped) return "at the memory cap";
  return `${ending.crash ? "crashed, " : ""}${describeEnd(ending)}`;
}

/** @param {Omit<View, "doing">} view @param {Replay["ending"]} ending @returns {string} */
function describeState({ frame, state, queue, flows: [isWriting] }, ending) {
  if (state === "ended") return describeEnding(ending);
  if (state === "blocked")
    return frame.isFull || frame.inCall > 0 ? "asleep inside a write" : "asleep";
  if (state === "waiting") return frame.isFull || queue ? "for room in the pipe" : "not writing";
  if (writtenBy(frame) === 0) return "no output yet";
  if (frame.isSlowed) return "writing, in slow motion";
  if (!isWriting) return "not writing";
  return frame.reader === "close" ? "writing to nobody" : "writing";
}

/** @param {Frame} frame @param {View} before @returns {Pick<View, "queue" | "lost">} */
function queueOf(frame, before) {
  if (before.state === "ended") return { queue: before.queue, lost: before.lost };
  const isCounted = frame.offered > 0 || sentBy(frame) === 0;
  if (!isCounted) return { queue: undefined, lost: 0 };
  // Writes fail once the reader has left, and cannot be told from queued ones. Only a program that
  // had a long queue already is known to be adding to it.
  if (frame.reader === "close" && (before.queue ?? 0) <= NORMAL_BACKLOG)
    return { queue: frame.hasEnded ? 0 : undefined, lost: 0 };
  const unsent = writtenBy(frame) - sentBy(frame);
  if (frame.hasEnded) return { queue: 0, lost: unsent };
  // The bytes of a write that has not returned are still with the program.
  return { queue: Math.max(unsent - frame.inCall, 0), lost: 0 };
}

/** @param {Replay} replay @returns {View[]} One view for each frame. */
export function viewsOf({ frames, ending }) {
  /** @type {View[]} */
  const views = [];
  for (const frame of frames) {
    /** @type {View} */
    const before = views.at(-1) ?? {
      frame: { ...frame, time: 0, offered: 0, pipe: 0, delivered: 0, turns: 0, cpu: 0 },
      state: "running",
      doing: "",
      isTurning: false,
      queue: 0,
      lost: 0,
      stuckFor: 0,
      reader: "reading",
      flows: [false, false, false],
    };
    const last = before.frame;
    const isFinished = frame.hasEnded && frame.pipe === 0 && frame.reader !== "close";
    const isSending = !frame.hasEnded && sentBy(frame) > sentBy(last);
    const isStuck = frame.reader === "read" && sentBy(frame) === sentBy(last);
    /** @type {Omit<View, "doing">} */
    const view = {
      frame,
      state: stateOf(frame, before),
      isTurning:
        !frame.hasEnded && (isTooSoon(frame, last) ? before.isTurning : frame.turns > last.turns),
      ...queueOf(frame, before),
      stuckFor: isStuck ? before.stuckFor + frame.time - last.time : 0,
      reader: isFinished ? "finished" : READERS[frame.reader],
      flows: [
        !frame.hasEnded &&
          (frame.isSlowed || hasWritten(frame, last) || (isSending && frame.inCall > 0)),
        isSending,
        !isFinished && frame.reader === "read" && frame.delivered > last.delivered,
      ],
    };
    views.push({ ...view, doing: describeState(view, ending) });
  }
  return views;
}

/** @param {View} view @returns {[string, string]} The pipe's state, and the amount that goes with it. */
function describePipe({ frame: { pipe, capacity, isFull }, reader }) {
  if (reader === "gone") return ["broken", pipe > 0 ? `${size(pipe)} unread` : ""];
  // A pipe's room comes in whole pages, so it can be full with fewer bytes than it is said to hold.
  if (isFull) return ["full", pipe < capacity ? "" : size(pipe)];
  return pipe === 0 ? ["empty", ""] : [size(pipe), `of ${size(capacity)}`];
}

/** @param {View} view @returns How full the two gauges are, from 0 to 1, and what they say. */
export function gaugesOf(view) {
  const { frame, queue, lost } = view;
  const [pipeText, pipeDetail] = describePipe(view);
  const held = lost || (queue ?? 0);
  const doublings = Math.max(Math.ceil(Math.log2(held / QUEUE_SCALE.least)), held > 0 ? 1 : 0);
  const amount = held > 0 ? `${size(held)}${lost ? " lost" : ""}` : "empty";
  return {
    queueLevel: Math.min(doublings / QUEUE_SCALE.doublings, 1),
    queueText: queue === undefined && !lost ? "not known" : `${amount}${DERIVED}`,
    pipeLevel: frame.isFull ? 1 : Math.min(frame.pipe / frame.capacity || 0, 1),
    pipeText,
    pipeDetail,
  };
}

/** @param {View} view @returns {string[]} Sentences about whatever would puzzle a viewer now. */
export function puzzlesOf({ frame, queue = 0, isTurning, reader, stuckFor }) {
  const queuesWithoutTurns = queue > NORMAL_BACKLOG && !isTurning;
  return [
    queue > frame.memory && "Memory holds the repeated block only once.",
    queuesWithoutTurns &&
      stuckFor > STUCK_SECONDS &&
      "The pipe has room, but the queue is stuck until the event loop gets a turn.",
    queuesWithoutTurns &&
      reader === "gone" &&
      "Only the event loop could tell the program that its reader has left.",
  ].filter((text) => text !== false);
}
