// Judges a run under `2>&1`, where a message on stderr can overtake output that is still queued.
import { countLines } from "../../base/bytes.js";
import { itemAt } from "../../base/lists.js";
import { messagesOf } from "../../probe/symptoms.js";
import { watchedProfile } from "../profile.js";
import { judgeDelivery } from "./delivery.js";
import { findMark } from "./marks.js";
import { compareOutput, differenceOf } from "./output.js";
import { tally, textOf } from "./text.js";

/** @import { Output } from "../../probe/capture.js" */
/** @import { Recording } from "../../probe/session.js" */
/** @import { Evidence } from "../evidence.js" */
/** @import { Verdict } from "../findings.js" */
/** @import { Baseline } from "./baseline.js" */
/** @import { Comparison } from "./output.js" */

/** Only the start of a message is looked for, and only this many messages, which bounds the search. */
const SEARCH = { characters: 100, messages: 2000 };

/** @typedef {{ pattern: RegExp, words: string }} Message `words` is its longest part without a number. */

/** @param {Output[]} stderrs @returns {Message[]} The messages that come equally often in every run. */
function steadyMessages(stderrs) {
  const counts = stderrs.map((errors) => tally(messagesOf(errors).map(({ gist }) => gist)));
  return messagesOf(itemAt(stderrs, 0))
    .filter(
      ({ gist }) => /\p{L}/u.test(gist) && new Set(counts.map((run) => run.get(gist))).size === 1,
    )
    .slice(0, SEARCH.messages)
    .map(({ line }) => {
      const parts = line
        .slice(0, SEARCH.characters)
        .trim()
        .split(/[\d.]*\d[\w.:-]*/);
      const escaped = parts.map((part) =>
        part.replace(/[^\w ]/g, "\\$&").replace(/ +/g, " {0,80}"),
      );
      const words = parts.reduce((a, b) => (b.length > a.length ? b : a)).trim();
      return { pattern: new RegExp(escaped.join("[\\w.:-]{1,40}"), "g"), words };
    });
}

/** @param {Message[]} messages @param {Output} merged @returns {number[]} The line at which each stands, until one is not found. */
function placesOf(messages, merged) {
  const text = `${merged.start}`;
  const places = [];
  let [from, line] = [0, 1];
  for (const { pattern } of messages) {
    pattern.lastIndex = from;
    if (!pattern.test(text)) break;
    line += countLines(Buffer.from(text.slice(from, pattern.lastIndex)));
    from = pattern.lastIndex;
    places.push(line);
  }
  return places;
}

/**
 * @param {Recording} recording
 * @param {Baseline} baseline Runs under `2>&1` that nothing held up.
 * @param {Output[]} stderrs What the command wrote to stderr in other runs, a stalled one among them.
 * @returns {Verdict}
 */
export function judgeMerged(recording, baseline, stderrs) {
  const samples = baseline.references.map(({ output }) => output);
  const profile = watchedProfile("both", baseline.references);
  const first = textOf(itemAt(stderrs, 0));
  const isSame = stderrs.every((errors) => textOf(errors).text === first.text);
  const isAlike = stderrs.every((errors) => `${textOf(errors).forms}` === `${first.forms}`);

  const messages = steadyMessages(stderrs);
  const [found = [], usual = [], ...others] = [recording.output, ...samples].map((output) =>
    placesOf(messages, output),
  );
  // Messages that come and go with the clock move the others by as many lines.
  const slack = isAlike ? 0 : Math.max(...stderrs.map(({ lines }) => lines));
  const moved = found.findIndex((line, i) => Math.abs(line - (usual[i] ?? line)) > slack);
  const hasPlace = others.every((places) => places[moved] === usual[moved]);

  // The rest can be compared only if every message is known and stands in its usual place.
  const paused = (baseline.slowMotion ?? []).map(({ output }) => output);
  /** @type {Comparison} */
  const comparison =
    moved < 0 && isAlike
      ? compareOutput(recording, baseline, { mayVary: !isSame })
      : {
          damage: findMark("mixed", [...samples, ...paused], recording.output),
          notCompared: { kind: "messages-vary" },
        };
  const isShuffled = comparison.damage?.cause === "reordered";
  const verdict = judgeDelivery(recording, baseline, profile, isShuffled ? {} : comparison);
  /** @type {Evidence | undefined} */
  let evidence;
  if (isShuffled) {
    const { at } = differenceOf(itemAt(samples, 0), recording.output);
    evidence = { kind: "shuffled", line: countLines(recording.output.start.subarray(0, at)) + 1 };
  } else if (moved >= 0 && hasPlace && recording.end && !comparison.damage) {
    const { words } = itemAt(messages, moved);
    const line = itemAt(found, moved);
    evidence = { kind: "moved-message", words, line, usual: itemAt(usual, moved) };
  }
  if (evidence) verdict.findings.push({ name: "out-of-order", evidence });
  return verdict;
}
