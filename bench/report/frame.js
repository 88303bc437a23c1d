// Adds what every report has around its own findings: the warnings above, and the conditions below.
import { groupBy } from "../base/lists.js";
import { size } from "../base/numbers.js";
import { plural } from "../base/plural.js";
import { heading, list, paragraph, warning } from "./document.js";
import { programOf } from "./names.js";
import { evidenceFor, sentencesOf } from "./sentences.js";

/** @import { Case } from "../measure/case.js" */
/** @import { Results } from "../results/schema.js" */
/** @import { Block, Document } from "./document.js" */

/** Ratios start to wander when other programs, or a hypervisor, take these shares of the CPU time. */
const BUSY = 0.15;
const STOLEN = 0.05;
/** A short report should fit in a terminal window of this many lines. */
const SCREENFUL = 40;

/** @param {number} share */
const percent = (share) => `${Math.round(share * 100)}%`;

/**
 * @param {Case} one
 * @returns {string | undefined} What to show in place of numbers.
 */
export function whyNoFigure({ state, reason, samples }) {
  if (state !== "ok") return `${state}: ${reason}`;
  return samples.length === 0 ? "not run" : undefined;
}

/** @param {Case} one @returns The columns that start every CSV row. */
export const identity = ({ name, group, runtime, condition, state, reason, samples }) => ({
  name,
  group,
  runtime,
  condition,
  state: state === "ok" && samples.length === 0 ? "not run" : state,
  reason,
  samples: samples.length,
});

/** @param {number} busy */
export const busyWarning = (busy) =>
  busy > BUSY ? [`The machine was ${percent(busy)} busy before the run.`] : [];

/** @param {Results} run */
export const warningsOf = ({ complete, notes, load }) => [
  ...(complete ? [] : ["The run was interrupted. These are the samples that had finished."]),
  ...notes,
  ...busyWarning(load.before),
  ...(load.stolen > STOLEN
    ? [`The hypervisor took ${percent(load.stolen)} of the CPU time, which widens the intervals.`]
    : []),
];

/** @param {Results} run */
export const dateOf = ({ started }) =>
  `${new Date(started).toISOString().slice(0, 16).replace("T", " ")} UTC`;

/** @param {Results} run @returns {string} Such as "AMD EPYC, 2 cores, Linux". */
export const machineInBrief = ({ machine: { cpu, cores, system } }) =>
  `${cpu.replace(/\((R|TM)\)/g, "")}, ${plural(cores, "core")}, ${system.split(" ")[0]}`;

/** @param {Results} run @param {string | null} name @returns {string} The name, and any known version. */
export function labelOf(run, name) {
  const runtime = run.cases.find((result) => result.name === name)?.runtime ?? "";
  const program = programOf(run, name ?? "");
  return `${program.name} ${program.version || programOf(run, runtime).version}`.trim();
}

/**
 * Describes the failures. A short report may leave out a row, but it must say if that row failed.
 * @param {Case[]} cases
 * @returns {string[]}
 */
const failuresOf = (cases) =>
  groupBy(
    cases.filter(({ state }) => state === "failed"),
    ({ reason }) => reason,
  ).map(
    ([reason, own]) => `${[...new Set(own.map(({ name }) => name))].join(", ")} failed: ${reason}`,
  );

/**
 * Describes the machine, the programs and the settings, both in full and as a one-line footnote.
 * @param {Results} run
 * @param {string[]} readers
 */
function conditionsOf(run, readers) {
  const { machine, settings } = run;
  const used = new Set([
    ...run.cases.flatMap(({ name, runtime, state }) =>
      state === "skipped" ? [] : [name, runtime],
    ),
    ...readers.map((reader) => reader.split(" ")[0]),
  ]);
  const software = run.software.flatMap(({ name }) => (used.has(name) ? labelOf(run, name) : []));
  const cores = plural(machine.cores, "core");
  const pipe = machine.pipeBytes ? `, ${size(machine.pipeBytes)} default pipes` : "";
  return {
    footnote: [
      machineInBrief(run),
      ...software,
      ...(settings.rounds ? [plural(Number(settings.rounds), "round")] : []),
      dateOf(run).slice(0, 10),
    ].join(", "),
    conditions: [
      `${machine.cpu}, ${cores}, ${machine.system}${pipe}`,
      software.join(", "),
      Object.entries(settings)
        .map(([name, value]) => `${name}: ${value}`)
        .join("; "),
      `Started ${dateOf(run)}`,
    ].filter(Boolean),
  };
}

/** @param {Case[]} cases @param {string[]} readers @returns {Block} */
function commandsOf(cases, readers) {
  const tried = cases.filter(({ state }) => state !== "skipped");
  const commands = groupBy(tried, ({ command }) => command).map(
    ([command, [first]]) => `${first?.name}: ${command}`,
  );
  const items = [...commands, ...new Set(readers.map((reader) => `reader: ${reader}`))];
  return { kind: "appendix", title: "Commands", items };
}

/**
 * What a benchmark hands to `frame`, besides the parts of a document.
 * @typedef {object} Extras
 * @property {number} [noisy] How many of its results varied a lot.
 * @property {string[]} [readers] The commands of the readers that it used.
 * @property {string[]} [answer] Its own wording of its statements.
 * @property {string[]} [cautions] Its own warnings.
 * @property {Block[]} [summary] The tables of a short report. Without them, a terminal shows it all.
 * @property {string[]} [summaryKey] The sentences that explain those tables.
 */

/**
 * @param {Results} run
 * @param {Document & Extras} findings
 * @returns {Document} Its answer is the findings' statements, followed by their own `verdict`.
 */
export function frame(run, findings) {
  const {
    noisy = 0,
    readers = [],
    cautions = [],
    answer,
    summary,
    summaryKey = [],
    ...document
  } = findings;
  const { statements = [] } = document;
  const verdict = [...(answer ?? sentencesOf(statements)), ...(document.verdict ?? [])];
  const { footnote, conditions } = conditionsOf(run, readers);
  const warnings = [...warningsOf(run), ...cautions];
  const withFailures = [...failuresOf(run.cases), ...warnings];
  const noise = warning(
    `${noisy} of the results varied a lot between rounds (marked ~). More --rounds may help.`,
  );
  const evidence = evidenceFor(statements);
  /** @param {string[]} items */
  const listOf = (items) => (items.length > 0 ? [list(items)] : []);
  return {
    ...document,
    verdict,
    conditions,
    footnote,
    warnings: withFailures,
    ...(summary && {
      brief: {
        mostLines: SCREENFUL,
        blocks: [
          ...summary,
          ...listOf(summaryKey),
          ...withFailures.map((text) => warning(text)),
          paragraph(`${footnote}. --full shows every case and the method.`),
          ...listOf(verdict),
        ],
      },
    }),
    blocks: [
      ...warnings.map((text) => warning(text)),
      ...(noisy > 0 ? [noise] : []),
      ...document.blocks,
      ...(evidence.rows.length > 0 ? [heading("The ratios behind the answer"), evidence] : []),
      heading("Conditions"),
      list(conditions),
      commandsOf(run.cases, readers),
    ],
  };
}
