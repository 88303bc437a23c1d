// This file turns the cases of a take into a scene, which is all that the page's player needs in
// order to show them. Every word and figure is made here, so the player only puts them in place.
import { groupBy } from "../../../base/lists.js";
import { count, size } from "../../../base/numbers.js";
import { plural } from "../../../base/plural.js";
import { cleanText } from "../../../base/text.js";
import { whyNoFigure } from "../../../report/frame.js";
import { properName } from "../../../report/names.js";
import { titleOf } from "../../lessons.js";
import { DERIVED, errorOf, gaugesOf, puzzlesOf, viewsOf } from "../lane.js";
import { summarise } from "../summary.js";
import { NORMAL_BACKLOG } from "../verdicts.js";

/** @import { ReaderAction } from "../frames.js" */
/** @import { View } from "../lane.js" */
/** @import { Probed, Replay } from "../schema.js" */

/** @typedef {ReturnType<typeof displayOf>} Shown What a lane shows at one moment. */

/**
 * @typedef {object} Lane
 * @property {string} runtime
 * @property {{ time: number, shown: Partial<Shown> }[]} changes Each holds only what has changed.
 * @property {Partial<Shown>} answer The last picture. Its note says what the program did.
 */

/**
 * @typedef {object} Scene
 * @property {string} id What follows "#" in a link to it.
 * @property {string} [round] The heading that it stands under in the list of scenes.
 * @property {string} title
 * @property {string} question What to predict. It must not hint at the answer.
 * @property {boolean} endsOnStall True if the last picture goes back to the end of the stall.
 * @property {string} [why] The explanation, which is shown at the end.
 * @property {{ text: string, isMarked?: boolean }[]} code
 * @property {string} capacity What the pipe holds, in words.
 * @property {number} seconds
 * @property {{ time: number, reader: ReaderAction }[]} phases
 * @property {Lane[]} lanes
 */

/** The replay starts this many seconds before the first output, and ends after the last frame. */
const MARGIN = { before: 0.5, after: 1 };

/** @param {View} view */
function describeQueue({ frame: { capacity, memory }, queue = 0, lost, state, reader }) {
  if (lost > 0) return plural(lost, "byte");
  if (reader === "gone" && state !== "ended" && queue === 0) return "writes now fail";
  if (queue > memory) return "one block, repeated";
  const pipefuls = Math.round(queue / capacity);
  return state !== "ended" && capacity > 0 && pipefuls > 1 ? `${count(pipefuls)} pipefuls` : "";
}

/** @param {View} view @param {Replay["ending"]} ending @returns {string} What a newcomer is seeing. */
function narrate(view, ending) {
  const { frame, state, queue = 0, lost, reader, flows } = view;
  const puzzles = puzzlesOf(view);
  if (state === "ended" && ending?.crash) return `It crashed with ${errorOf(ending)}`;
  if (lost > 0) return "It ended with these bytes still in its queue, so they will never arrive.";
  if (state === "running" && queue > NORMAL_BACKLOG)
    return ["There is no backpressure, so the queue grows.", ...puzzles].slice(-2).join(" ");
  if (state === "blocked" && (frame.isFull || frame.inCall > 0))
    return "This is backpressure: the whole program, timers and all, sleeps until the pipe has room.";
  if (state === "waiting" && (frame.isFull || queue > 0))
    return "It writes nothing more while it waits for room, and its event loop can still run timers.";
  if (state === "running" && reader === "gone")
    return "It has not noticed that its reader has left.";
  return flows.every(Boolean) ? "The bytes flow to the reader as fast as it takes them." : "";
}

/** @param {View} view @param {Replay["ending"]} ending */
function displayOf(view, ending) {
  const { frame, state, doing, isTurning, lost, reader, flows } = view;
  const { queueLevel, pipeLevel, ...texts } = gaugesOf(view);
  const hasEnded = state === "ended";
  return {
    state,
    stateText: hasEnded ? state : `${state}${DERIVED}`,
    doing: cleanText(doing),
    loop: isTurning ? "turning" : "stopped",
    turns: count(frame.turns),
    memory: hasEnded ? "-" : size(frame.memory),
    queueLevel: Number(queueLevel.toFixed(3)),
    ...texts,
    queueDetail: describeQueue(view),
    isLost: lost > 0,
    pipeLevel: Number(pipeLevel.toFixed(3)),
    reader,
    readerText: `${reader}`,
    // A count of bytes is exact while it is short enough to compare with one's own.
    delivered: frame.delivered < 1e6 ? plural(frame.delivered, "byte") : size(frame.delivered),
    isWriting: flows[0],
    isSending: flows[1],
    isReading: flows[2],
    note: cleanText(narrate(view, ending)),
  };
}

/** @param {View[]} views @param {Replay["ending"]} ending @param {number} start */
function changesOf(views, ending, start) {
  let before = {};
  return views.map((view) => {
    const shown = displayOf(view, ending);
    const changed = Object.entries(shown).filter(
      ([key, value]) => Reflect.get(before, key) !== value,
    );
    before = shown;
    return { time: since(start, view.frame.time), shown: Object.fromEntries(changed) };
  });
}

/** @param {number} start @param {number} time */
const since = (start, time) => Number(Math.max(time - start, 0).toFixed(2));

/** A reader that leaves is cause enough, and the summary names that. @param {Replay} replay */
function causeOfCrash({ frames, ending }) {
  const hadLeft = frames.find(({ hasEnded }) => hasEnded)?.reader === "close";
  return ending?.crash && !hadLeft ? ` It said: ${errorOf(ending)}` : "";
}

/** @param {string} source @returns {Scene["code"]} */
export const linesOf = (source) =>
  source
    .trimEnd()
    .split(/\r\n?|\n/)
    .map((line) => ({ text: cleanText(line.replaceAll("\t", "  ")) }));

/** The comment at the top of a lesson would give the answer away. @param {Probed | undefined} result */
export function codeOf(result) {
  const { group = "", facts: { source = "" } = {} } = result ?? {};
  return titleOf(group) === group ? source : source.replace(/^(\/\/.*\n)+/, "");
}

/** @param {Probed} result @param {number} start @param {boolean} endsOnStall @returns {Lane} */
function laneOf(result, start, endsOnStall) {
  const runtime = properName(cleanText(result.runtime));
  const { verdict, replay } = result.samples[0] ?? {};
  if (!verdict || !replay) {
    const note = cleanText(`${runtime} has no recording (${whyNoFigure(result) ?? "not run"}).`);
    return { runtime, changes: [], answer: { note } };
  }
  const { ending } = replay;
  const views = viewsOf(replay);
  const last =
    views.findLast(({ frame }) => endsOnStall && frame.reader === "stall") ?? views.at(-1);
  const note = cleanText(summarise(runtime, { verdict, replay }) + causeOfCrash(replay));
  const answer = { ...(last && displayOf(last, ending)), note };
  return { runtime, changes: changesOf(views, ending, start), answer };
}

/**
 * A program that outlasts its reader is asked about the stall, so its last picture shows the stall.
 * @param {Probed[]} cases One take, with a case for each runtime.
 * @param {boolean} [asksAboutStall] True if the last picture must show the stall in any case.
 * @returns {Omit<Scene, "id">}
 */
export function sceneOf(cases, asksAboutStall = false) {
  const takes = cases.map(({ samples }) => samples[0]?.replay?.frames ?? []);
  const endOf = (/** @type {typeof takes[number]} */ frames) => frames.at(-1)?.time ?? 0;
  const [longest = []] = takes.toSorted((a, b) => endOf(b) - endOf(a));
  const firstOutputs = takes.flatMap(
    (frames) =>
      frames.find(({ offered, pipe, delivered }) => offered + pipe + delivered > 0)?.time ?? [],
  );
  const start = firstOutputs.length > 0 ? Math.min(...firstOutputs) - MARGIN.before : 0;
  const didReader = (/** @type {ReaderAction} */ act) =>
    longest.some(({ reader }) => reader === act);
  const endsOnStall = didReader("stall") && (asksAboutStall || didReader("close"));
  return {
    title: cleanText(titleOf(cases[0]?.group ?? "")),
    question: "What will this program do on each runtime when its reader stops reading?",
    endsOnStall,
    code: linesOf(codeOf(cases[0])),
    capacity: `holds ${size(longest[0]?.capacity ?? 0)}`,
    seconds: Math.ceil(10 * (since(start, endOf(longest)) + MARGIN.after)) / 10,
    phases: longest
      .filter(({ reader }, i) => reader !== longest[i - 1]?.reader)
      .map(({ time, reader }, i) => ({ time: i === 0 ? 0 : since(start, time), reader })),
    lanes: cases.map((result) => laneOf(result, start, endsOnStall)),
  };
}

/** @param {Probed[]} cases @returns {Scene[]} One scene for each program. */
export const scenesOf = (cases) =>
  groupBy(cases, ({ group }) => group).map(([, take], i) => ({ ...sceneOf(take), id: `${i + 1}` }));
