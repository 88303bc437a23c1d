import { groupBy, itemAt } from "../../base/lists.js";
import { figure, size } from "../../base/numbers.js";
import { conclude, describeCheck, isCheck, recordsOf } from "../../check/index.js";
import { code, heading, list, paragraph, table, warning } from "../../report/document.js";
import { frame, identity, warningsOf, whyNoFigure } from "../../report/frame.js";

/** @import { Check } from "../../check/index.js" */
/** @import { Case } from "../../measure/case.js" */
/** @import { Block, Sparkline, Tone } from "../../report/document.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Probed } from "./schema.js" */
/** @import { Verdict } from "./verdicts.js" */

/** The foot of the timelines' log scale. */
const LEAST_BYTES = 16 * 1024;

export const DESTINATIONS = /** @type {const} */ ([
  "pipe",
  "non-blocking pipe",
  "socket",
  "terminal",
  "file",
]);

/** @type {Record<string, string>} */
const EXPERIMENTS = { stall: "reader stalls", leave: "reader leaves", exit: "program exits" };

/** @type {Record<Verdict, [Tone, string?]>} */
const MEANINGS = {
  blocks: ["good", "the thread sleeps inside the write, and no timer or other callback runs"],
  waits: ["good", "the program pauses, and its event loop goes on turning"],
  "dies quietly": ["good"],
  "exits with a message": ["good"],
  "all delivered": ["good"],
  exits: ["doubtful"],
  "never fills": ["doubtful", "too little output for a stall to matter"],
  "ends first": ["doubtful", "the program had finished before the reader left"],
  "never ends": ["doubtful", "no exit came to test"],
  "not seen": ["doubtful", "no stall lasted long enough to tell"],
  crashes: ["bad", "an uncaught error"],
  queues: ["bad", "writes pile up in memory; the figure is how fast memory grew"],
  spins: ["bad", "the program burns CPU while nothing moves"],
  "never notices": ["bad", "still running after the reader has gone"],
  "runs out of memory first": ["bad"],
  loses: ["bad", "that much output never arrived"],
  hangs: ["bad", "silent, but still running"],
};
/** So that the matrix can be read without colour. */
const SIGNS = { good: "✓", doubtful: "?", bad: "✗" };

/** @param {Probed | undefined} result @returns {{ text: string, tone?: Tone }} */
function cell(result) {
  const [finding] = result?.samples ?? [];
  if (!result || !finding) return { text: result ? identity(result).state : "-" };
  const { verdict, detail } = finding;
  const [tone] = MEANINGS[verdict];
  return {
    tone,
    text: `${SIGNS[tone]} ${verdict}${verdict === "queues" || verdict === "loses" ? ` ${detail}` : ""}`,
  };
}

/** @param {Probed[]} cases Of one destination. */
export function matrixOf(cases) {
  const asked = Object.keys(EXPERIMENTS).filter((name) =>
    cases.some(({ facts }) => facts.experiment === name),
  );
  const rows = groupBy(cases, ({ group }) => group).flatMap(([group, members]) => [
    { group },
    ...groupBy(members, ({ runtime }) => runtime).map(([runtime, own]) => {
      const notes = own.map(whyNoFigure);
      if (notes[0] && notes.every(Boolean)) return { cells: [runtime], note: notes[0] };
      const cells = asked.map((name) => cell(own.find(({ facts }) => facts.experiment === name)));
      return {
        cells: [runtime, ...cells.map(({ text }) => text)],
        tones: [undefined, ...cells.map(({ tone }) => tone)],
      };
    }),
  ]);
  return table(["", ...asked.map((name) => EXPERIMENTS[name] ?? name)], 4, rows);
}

/** @param {string} destination @param {Probed[]} cases @returns {Block[]} */
function matrix(destination, cases) {
  const aside = {
    file: "A file has no reader to stall or to leave.",
    terminal: "This terminal sends no SIGHUP when it closes, as under nohup.",
  }[destination];
  return [heading(`Into a ${destination}`), ...(aside ? [paragraph(aside)] : []), matrixOf(cases)];
}

/** @param {Probed[]} all @returns {Block[]} */
function timelines(all) {
  const cases = all.filter(
    ({ facts, samples }) => facts.destination === "pipe" && samples[0]?.timeline,
  );
  const moments = cases.flatMap(({ samples }) => samples[0]?.timeline ?? []);
  if (moments.length === 0) return [];
  /** @param {number} column */
  const most = (column) => Math.max(...moments.map((moment) => itemAt(moment, column)));
  const [seconds, bytes, memory] = [most(0), Math.max(most(1), 2 * LEAST_BYTES), most(3)];

  /** @param {Probed} one */
  function draw({ name, samples: [finding] }) {
    const { timeline = [], stalled: shade, verdict = "" } = finding ?? {};
    const common = /** @type {const} */ ({ kind: "sparkline", x: seconds, shade });
    /** @param {string} series @param {number} column */
    const line = (series, column) =>
      timeline.map((moment) => ({ series, x: moment[0], y: Math.max(itemAt(moment, column), 1) }));
    /** @type {Sparkline[]} */
    const charts = [
      {
        ...common,
        title: `${name}: bytes`,
        y: [LEAST_BYTES, bytes],
        log: true,
        points: [...line("offered", 1), ...line("delivered", 2)],
      },
      { ...common, title: `${name}: memory`, y: [0, memory], points: line("memory", 3) },
    ];
    return { caption: verdict, charts };
  }
  const columns = [...new Set(cases.map(({ runtime }) => runtime))];
  const rows = groupBy(cases, ({ group }) => group).map(([title, members]) => ({
    title,
    cells: columns.map(
      (runtime) => members.filter((result) => result.runtime === runtime).map(draw)[0],
    ),
  }));
  const key = `Timelines of a stall on a pipe. All share their scales: ${figure(seconds)} s across, with the stall in grey. The upper chart has bytes offered (thick, orange) and delivered (thin, blue), from ${size(LEAST_BYTES)} to ${size(bytes)} on a log scale. The lower has memory, from 0 to ${size(memory)}.`;
  return [{ kind: "grid", key, columns, rows }];
}

/**
 * Short, so that the last frame of the live display stays on the screen above it.
 * @param {Results} run
 * @param {Probed[]} cases
 */
function afterWatching(run, cases) {
  const said = cases.map(
    (result) => `${result.runtime} ${whyNoFigure(result) ?? result.samples[0]?.verdict}`,
  );
  const warnings = warningsOf(run).map((text) => warning(text));
  return { tight: true, blocks: [...warnings, paragraph(`In a stall: ${said.join(", ")}.`)] };
}

/** @param {Case} result @returns {result is Probed} */
export const isProbed = (result) => !isCheck(result);

/** @param {Results<Probed | Check>} run */
export function present(run) {
  const checks = run.cases.filter((result) => isCheck(result));
  const cases = run.cases.filter((result) => isProbed(result));
  const seen = new Set(cases.flatMap(({ samples }) => samples.map(({ verdict }) => verdict)));
  const meanings = [...seen].flatMap((verdict) =>
    MEANINGS[verdict][1] ? `${verdict}: ${MEANINGS[verdict][1]}.` : [],
  );
  return frame(run, {
    title: "Backpressure on stdout",
    ...(run.settings.mode === "watch" && { brief: afterWatching(run, cases) }),
    records: [
      ...checks.flatMap(recordsOf),
      ...cases.map((result) => ({
        ...identity(result),
        verdict: result.samples[0]?.verdict,
        detail: result.samples[0]?.detail,
      })),
    ],
    blocks: [
      ...groupBy(cases, ({ facts }) => `${facts.destination}`).flatMap(([destination, members]) =>
        matrix(destination, members),
      ),
      ...(meanings.length > 0 ? [list(meanings)] : []),
      ...checks.flatMap((result) => [
        heading(`On ${result.runtime}`),
        ...describeCheck(result),
        code(conclude(result).line),
      ]),
      ...timelines(cases),
    ],
  });
}
