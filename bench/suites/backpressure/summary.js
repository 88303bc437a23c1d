// This file says in one sentence what a program did on one runtime.
import { count, size } from "../../base/numbers.js";
import { plural } from "../../base/plural.js";
import { describeEnd } from "../../probe/symptoms.js";
import { DERIVED, sentBy, viewsOf } from "./lane.js";
import { NORMAL_BACKLOG } from "./verdicts.js";

/** @import { View } from "./lane.js" */
/** @import { Replay } from "./schema.js" */
/** @import { Verdict } from "./verdicts.js" */

/** @param {Verdict} verdict @param {View[]} views @returns {string | undefined} */
function aboutStall(verdict, views) {
  const stalled = views.filter(({ reader }) => reader === "stalled");
  const longest = Math.max(0, ...stalled.map(({ queue = 0, lost }) => queue || lost));
  const { queue: held = 0 } = stalled.findLast(({ state }) => state === "waiting") ?? {};
  switch (verdict) {
    case "queues":
      return longest > 0
        ? `kept writing and queued ${size(longest)}${DERIVED} in the stall`
        : "kept piling up data in its memory";
    case "blocks":
      return "blocked on the full pipe with its event loop stopped";
    case "waits":
      return held > 0
        ? `waited for room with ${size(held)}${DERIVED} queued and its event loop turning`
        : "waited for room in the pipe with its event loop turning";
    case "spins":
      return "kept a CPU busy while the pipe was full";
    case "never fills":
      return "never filled the pipe";
    default:
      return undefined;
  }
}

/** @param {View[]} views @returns {string | undefined} What it did when a stalled reader came back. */
function aboutResuming(views) {
  const from = views.findLastIndex(({ reader }) => reader === "stalled");
  const stalled = views[from];
  const last = views.slice(from + 1).findLast(({ reader }) => reader === "reading");
  if (!stalled?.frame.isFull || !last || last.state === "ended") return undefined;
  if (sentBy(last.frame) === sentBy(stalled.frame))
    return "sent nothing more when the reader came back";
  const hasCaughtUp = (last.queue ?? 0) <= NORMAL_BACKLOG;
  return `${hasCaughtUp ? "went on" : "did not catch up"} when the reader came back`;
}

/** @param {View} last @param {View | undefined} atEnd @param {Replay["ending"]} ending */
function aboutEnd({ lost, reader }, atEnd, ending) {
  if (!atEnd || !ending)
    return reader === "gone"
      ? "was still running after the reader had left"
      : "was still running when the recording ended";
  if (ending.capped) return "was stopped at the memory cap";
  const ended = ending.crash ? "crashed" : `ended with ${describeEnd(ending)}`;
  if (atEnd.reader === "gone") return `${ended} after the reader had left`;
  const when = atEnd.frame.reader === "stall" ? " while the reader was still stalled" : "";
  if (lost > 0) {
    const total = plural(atEnd.frame.offered, "byte");
    return `${ended}${when}, and so lost ${count(lost)}${DERIVED} of its ${total}`;
  }
  const sent = sentBy(atEnd.frame);
  if (sent === 0) return `${ended} without sending anything`;
  // Unless the program's count agrees with the pipe's, some writes were not counted and may be lost.
  const all = atEnd.frame.offered === sent ? "all " : "";
  return `${ended} after sending ${all}${plural(sent, "byte")}`;
}

/**
 * @param {string} runtime
 * @param {{ verdict: Verdict, replay: Replay }} outcome
 */
export function summarise(runtime, { verdict, replay }) {
  const views = viewsOf(replay);
  const last = views.at(-1);
  if (!last) return `${runtime} was stopped before anything was measured.`;
  const atEnd = views.find(({ state }) => state === "ended");
  const clauses = [
    aboutStall(verdict, views),
    !atEnd || atEnd.reader === "gone" ? aboutResuming(views) : undefined,
    aboutEnd(last, atEnd, replay.ending),
  ].filter((clause) => clause !== undefined);
  const end = clauses.pop();
  const said = replay.ending?.said ? ` It said: “${replay.ending.said}”` : "";
  return `${runtime} ${[...clauses, clauses.length > 0 ? `and ${end}` : end].join(", ")}.${said}`;
}
