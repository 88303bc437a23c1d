// A replay is what --watch saves of one run: about ten frames a second, of measurements only.
// lane.js works out the picture from them.

/** @import { Watched } from "./activity.js" */
/** @import { Replay } from "./schema.js" */

/** @typedef {Replay["frames"][number]} Frame */
/** @typedef {Frame["reader"]} ReaderAction */

/** Frames are this many seconds apart, which is long enough for an event loop to show that it turns. */
export const FRAME_SECONDS = 0.1;
/** A watch may last for hours, so a replay that grows past this many frames is thinned to half. */
export const MOST_FRAMES = 1200;

/** @param {Frame} frame @param {Frame | undefined} before */
const isEvent = (frame, before) =>
  frame.reader !== before?.reader || frame.hasEnded !== before.hasEnded;

/**
 * Keeps frames that are evenly spread in time, the last two, and those on either side of an event.
 * @param {Frame[]} frames
 */
export function thin(frames) {
  const spacing = (2 * (frames.at(-1)?.time ?? 0)) / MOST_FRAMES;
  const slotOf = (/** @type {Frame | undefined} */ frame) =>
    Math.floor((frame?.time ?? 0) / spacing);
  return frames.filter((frame, i) => {
    const [before, after] = [frames[i - 1], frames[i + 1]];
    if (!after || i === frames.length - 2) return true;
    return isEvent(frame, before) || isEvent(after, frame) || slotOf(frame) !== slotOf(before);
  });
}

/**
 * Adds the session's latest sample to the replay, if a frame is due. Call it as the sample is taken,
 * so that the pipe is measured at the same moment.
 * @param {Replay} replay
 * @param {Watched} watched
 * @param {ReaderAction} reader
 * @param {number} time The seconds since the programs were started.
 */
export function addFrame(replay, { session, isSlowed }, reader, time) {
  const { now, child, pipe } = session;
  // The session counts a program as ended only once its output has been read, which may be later.
  const end =
    session.end ?? (child.ended && child.memory() === undefined ? child.ended : undefined);
  const last = replay.frames.at(-1);
  const { held = 0, capacity = last?.capacity ?? 0 } = pipe ?? {};
  /** @type {Frame} */
  const frame = {
    time: Number(time.toFixed(3)),
    reader,
    offered: now.offered,
    inCall: now.inCall ?? 0,
    pipe: held,
    capacity,
    isFull: reader !== "close" && (session.isFull || (held > 0 && held >= capacity)),
    delivered: now.delivered,
    memory: now.memory,
    turns: now.turns,
    cpu: Number((now.cpu ?? 0).toFixed(3)),
    isOnCpu: now.running,
    isSlowed,
    hasEnded: end !== undefined,
  };
  if (end) {
    const { status, signal } = end;
    const heldOpen = session.end?.heldOpen ?? false;
    replay.ending ??= { time: frame.time, status, signal, heldOpen, capped: child.capped };
  }
  const isLastRead = frame.hasEnded && held === 0 && frame.delivered !== last?.delivered;
  // Samples do not come exactly on time, so a frame may be a little early.
  const isDue = !last || frame.time - last.time >= 0.85 * FRAME_SECONDS;
  if (isDue || isLastRead || isEvent(frame, last)) replay.frames.push(frame);
  if (replay.frames.length > MOST_FRAMES) replay.frames = thin(replay.frames);
}
