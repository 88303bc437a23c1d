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

/** The log scale of the timelines starts at this many bytes. */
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
  waits: ["good", "the writing pauses, but timers and other callbacks still run"],
  "dies quietly": ["good"],
  "exits with a message": ["good"],
  "all delivered": ["good"],
  exits: ["doubtful"],
  "never fills": ["doubtful", "the program wrote too little for a stall to matter"],
  "ends first": ["doubtful", "the program had finished before the reader left"],
  "never ends": ["doubtful", "the program did not exit, so its exit could not be tested"],
  "not seen": ["doubtful", "no stall lasted long enough to tell"],
  crashes: ["bad", "the program ended with an uncaught error"],
  queues: ["bad", "writes pile up in memory, which grew at the rate shown"],
  spins: ["bad", "the program keeps a CPU busy, though it can write nothing"],
  "never notices": ["bad", "the program was still running after the reader had gone"],
  "runs out of memory first": ["bad"],
  loses: ["bad", "the amount of output shown never arrived"],
  hangs: ["bad", "the program stopped writing, but did not end"],
};
/** These signs let the matrix be read without colour. */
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

/** @param {Probed[]} cases The cases of one destination. */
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
  const remark = {
    file: "A file has no reader to stall or to leave.",
    terminal: "This terminal sends no SIGHUP when it closes, as under nohup.",
  }[destination];
  return [
    heading(`Into a ${destination}`),
    ...(remark ? [paragraph(remark)] : []),
    matrixOf(cases),
  ];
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
  const key = `These timelines show a stall on a pipe, and all have the same scales. Each is ${figure(seconds)} s wide, and the stall is grey. The upper chart has bytes offered (thick, orange) and delivered (thin, blue), from ${size(LEAST_BYTES)} to ${size(bytes)} on a log scale. The lower has memory, from 0 to ${size(memory)}.`;
  return [{ kind: "grid", key, columns, rows }];
}

/**
 * Returns the summary after --watch. It is short, so that the display's last frame stays in view.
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
