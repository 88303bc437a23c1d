// Everything that check lets pass although no control run explains it. Each entry returns true to
// excuse. The tests hold, for each, one case that it must excuse and one near miss that it must not.
import { gunzipSync } from "node:zlib";
import { itemAt } from "../../base/lists.js";
import { KEPT_BYTES } from "../../probe/capture.js";
import { allowanceFor } from "../../probe/reference.js";
import { byteCounts, DURATION, hasSameBytes, isKept, textOf } from "./text.js";

/** @import { Output } from "../../probe/capture.js" */
/** @import { Moment, Recording } from "../../probe/session.js" */
/** @import { Profile } from "../profile.js" */

/** Memory that grows by this much in a moment is a queue, and not a heap that is settling. */
const QUEUE_BYTES = 8 * 2 ** 20;
/** Each of several parallel jobs may report the failed write once. */
const MOST_COMPLAINTS = 8;

/** @param {Output} output @returns {Buffer | undefined} */
function gunzipped({ start }) {
  try {
    return gunzipSync(start, { maxOutputLength: 16 * KEPT_BYTES });
  } catch {
    return undefined;
  }
}

export const TOLERANCES = {
  /** Only a duration differs, as when a command times its own writes. @param {Output[]} samples @param {Output} got */
  durations(samples, got) {
    const usual = itemAt(samples, 0);
    const mask = (/** @type {Output} */ { start }) =>
      start.toString("latin1").replace(DURATION, "0 s");
    return isKept(usual) && isKept(got) && got.lines === usual.lines && mask(got) === mask(usual);
  },

  /** A compressor may end its blocks wherever a read ended. @param {Output[]} samples @param {Output} got */
  recompressed(samples, got) {
    const data = gunzipped(got);
    return data !== undefined && gunzipped(itemAt(samples, 0))?.equals(data) === true;
  },

  /** Writers that share a full pipe tear each other's lines. @param {Output[]} samples @param {Output} got */
  interleaved(samples, got) {
    const first = itemAt(samples, 0);
    if (samples.every((sample) => hasSameBytes(first, sample)))
      return samples.some(({ hash }) => hash !== first.hash) && hasSameBytes(first, got);
    // Digits are left out, because a timestamp in each line changes their number.
    const letters = (/** @type {Output} */ output) => `${byteCounts(output).toSpliced(0x30, 10)}`;
    return (
      [...samples, got].every((output) => letters(output) === letters(first)) &&
      samples.some((sample) => `${textOf(sample).forms}` !== `${textOf(first).forms}`)
    );
  },

  /** It ended during the stall, so its memory held nothing for the reader. @param {Recording} recording */
  garbage: ({ end, stalls: [stall] }) => Boolean(end && stall && end.time <= stall.to),

  /** It was busy filling a queue, which is work and not a spin. @param {Moment[]} moments */
  queueing: (moments) => itemAt(moments, -1).memory - itemAt(moments, 0).memory > QUEUE_BYTES,

  /** It goes on without printing, so it has no more writes to fail. @param {Profile} profile */
  dormant: ({ ends, lingering, writes }) =>
    !ends && (writes.length <= 1 || lingering > allowanceFor(0)),

  /** It reported the failed write a few times, and then stopped. @param {number} times */
  fewComplaints: (times) => times <= MOST_COMPLAINTS,

  /** It never ends, and it kept printing after it had lost its stderr. @param {Recording} recording @param {Recording} reference */
  withoutStderr({ history, output, cap }, reference) {
    // A busy machine may slow it down, so a quarter of the output of a quarter of the time is enough.
    const due = reference.history.findLast(({ time }) => time < itemAt(history, -1).time / 4);
    return !reference.end && !cap && output.bytes >= (due?.delivered ?? 0) / 4;
  },
};

/** These apply to a difference in output, but never to stdout under --expect. */
export const OF_OUTPUT = /** @type {const} */ (["durations", "recompressed", "interleaved"]);
