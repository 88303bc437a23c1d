import { groupBy } from "../../base/lists.js";
import { isCheck, presentCheck } from "../../check/index.js";
import { code, heading, list, paragraph, table, warning } from "../../report/document.js";
import { frame, identity, warningsOf, whyNoFigure } from "../../report/frame.js";
import { drawPage } from "./page/page.js";
import { scenesOf } from "./page/scene.js";

/** @import { Check } from "../../check/index.js" */
/** @import { Case } from "../../measure/case.js" */
/** @import { Block, Tone } from "../../report/document.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Probed } from "./schema.js" */
/** @import { Verdict } from "./verdicts.js" */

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
  queues: ["bad", "writes pile up in memory, which grew at the rate or by the amount shown"],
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
  const checks = run.cases
    .filter((result) => isCheck(result))
    .map((result) => ({ runtime: result.runtime, ...presentCheck(result) }));
  const cases = run.cases.filter((result) => isProbed(result));
  const seen = new Set(cases.flatMap(({ samples }) => samples.map(({ verdict }) => verdict)));
  const meanings = [...seen].flatMap((verdict) =>
    MEANINGS[verdict][1] ? `${verdict}: ${MEANINGS[verdict][1]}.` : [],
  );
  return frame(run, {
    title: "Backpressure on stdout",
    ...(run.settings.mode === "watch" && { brief: afterWatching(run, cases) }),
    ...(cases.some(({ samples }) => samples[0]?.replay) && {
      page: async (title) => drawPage(title, { ...run, cases }, scenesOf(cases)),
    }),
    records: [
      ...checks.flatMap(({ records }) => records),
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
      ...checks.flatMap(({ runtime, blocks, lastLine }) => [
        heading(`On ${runtime}`),
        ...blocks,
        code(lastLine),
      ]),
    ],
  });
}
