// Judges a run under `2>&1`, where a message on stderr can overtake output that is still queued.
import { countLines } from "../../base/bytes.js";
import { itemAt } from "../../base/lists.js";
import { count } from "../../base/numbers.js";
import { messagesOf } from "../../probe/symptoms.js";
import { watchedProfile } from "./baseline.js";
import { judgeDelivery } from "./delivery.js";
import { fewerLines, findMark } from "./marks.js";
import { compareOutput } from "./output.js";
import { tally, textOf } from "./text.js";

/** @import { Output } from "../../probe/capture.js" */
/** @import { Recording } from "../../probe/session.js" */
/** @import { Finding, Verdict } from "../findings.js" */
/** @import { Baseline } from "./baseline.js" */

/** Only the start of a message is looked for, and only this many messages, which bounds the search. */
const SEARCH = { characters: 100, messages: 2000 };

/** @param {Output[]} stderrs @returns {RegExp[]} A pattern for each message that comes equally often in every run. */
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
      return new RegExp(escaped.join("[\\w.:-]{1,40}"), "g");
    });
}

/** @param {RegExp[]} messages @param {Output} merged @returns {number[]} The line at which each stands, until one is not found. */
function placesOf(messages, merged) {
  const text = `${merged.start}`;
  const places = [];
  let [from, line] = [0, 1];
  for (const message of messages) {
    message.lastIndex = from;
    if (!message.test(text)) break;
    line += countLines(Buffer.from(text.slice(from, message.lastIndex)));
    from = message.lastIndex;
    places.push(line);
  }
  return places;
}

/** @param {number} line @param {string} evidence @returns {Finding} */
const outOfOrder = (line, evidence) => ({ name: "out-of-order", line, evidence });

/**
 * @param {Recording} recording
 * @param {Baseline} baseline Runs under `2>&1` that nothing held up.
 * @param {Output[]} stderrs What the command wrote to stderr in other runs, a stalled one among them.
 * @returns {Verdict}
 */
export function judgeMerged(recording, baseline, stderrs) {
  const samples = baseline.references.map(({ output }) => output);
  const profile = watchedProfile({ destination: "pipe", watched: "both" }, baseline);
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
  const comparison =
    moved < 0 && isAlike
      ? compareOutput(recording, baseline, { mayVary: !isSame })
      : {
          damage: findMark(
            [fewerLines],
            [...samples, ...(baseline.slowMotion ?? []).map(({ output }) => output)],
            recording.output,
          ),
          notCompared: "the messages on stderr, or their order, vary between runs",
        };
  const isShuffled = comparison.damage?.cause === "reordered";
  const verdict = judgeDelivery(recording, baseline, profile, isShuffled ? {} : comparison);
  if (isShuffled) {
    const { start } = recording.output;
    const line =
      countLines(
        start.subarray(
          0,
          start.findIndex((byte, i) => byte !== samples[0]?.start[i]),
        ),
      ) + 1;
    verdict.findings.push(
      outOfOrder(line, `the same bytes come in another order from line ${count(line)}`),
    );
  } else if (moved >= 0 && hasPlace && recording.end && !comparison.damage) {
    const [line, due] = [itemAt(found, moved), itemAt(usual, moved)];
    verdict.findings.push(
      outOfOrder(
        line,
        `a message from stderr is on line ${count(line)}, but on line ${count(due)} in a file`,
      ),
    );
  }
  return verdict;
}
