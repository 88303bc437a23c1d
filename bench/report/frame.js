// What every report has around its own findings: warnings above, and the conditions below.
import { groupBy } from "../base/lists.js";
import { size } from "../base/numbers.js";
import { plural } from "../base/plural.js";
import { heading, list, paragraph, warning } from "./document.js";

/** @import { Case } from "../measure/case.js" */
/** @import { Results } from "../results/schema.js" */
/** @import { Block, Document } from "./document.js" */

/** Shares of the machine's CPU time past which ratios start to wander. */
const BUSY = 0.15;
const STOLEN = 0.05;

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

/** @param {Case} one The columns that start every CSV row. */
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
  busy > BUSY
    ? [`The machine was ${percent(busy)} busy before the run. Close other programs.`]
    : [];

/** @param {Results} run */
export const warningsOf = ({ complete, notes, load }) => [
  ...(complete ? [] : ["The run was interrupted. These are the samples that had finished."]),
  ...notes,
  ...busyWarning(load.before),
  ...(load.stolen > STOLEN
    ? [
        `The hypervisor took ${percent(load.stolen)} of the CPU time. A quieter host gives narrower intervals.`,
      ]
    : []),
];

/** @param {Results} run */
export const dateOf = ({ started }) =>
  `${new Date(started).toISOString().slice(0, 16).replace("T", " ")} UTC`;

/** @param {Results} run @param {string | null} name @returns {string} With its version, if that is known. */
export function labelOf({ software, cases }, name) {
  const runtime = cases.find((result) => result.name === name)?.runtime;
  const version =
    software.find((program) => program.name === name || program.name === runtime)?.version ?? "";
  const named = /[\d.]+/.exec(version)?.[0];
  return (named && name?.includes(named) ? name : `${name ?? ""} ${version}`).trim();
}

/** @param {Case[]} cases @returns {string[]} A short report may leave out a row, but never that it failed. */
const failuresOf = (cases) =>
  groupBy(
    cases.filter(({ state }) => state === "failed"),
    ({ reason }) => reason,
  ).map(
    ([reason, own]) => `${[...new Set(own.map(({ name }) => name))].join(", ")} failed: ${reason}`,
  );

/**
 * @param {Results} run
 * @param {Document & { noisy?: number, readers?: string[], cautions?: string[], summary?: Block[] }} findings
 *   With a `summary`, a terminal shows only that and the answer.
 * @returns {Document}
 */
export function frame(
  run,
  { noisy = 0, readers = [], cautions = [], summary, blocks, ...document },
) {
  const { machine, cases } = run;
  const serious = [...warningsOf(run), ...cautions];
  const warnings = serious.map((text) => warning(text));
  const varied = `${noisy} of the results varied a lot between rounds`;
  const noise = warning(`${varied} (marked ~). More --rounds may help.`, `${varied}.`);
  const tried = cases.filter(({ state }) => state !== "skipped");
  const used = new Set([
    ...tried.flatMap(({ name, runtime }) => [name, runtime]),
    ...readers.map((reader) => reader.split(" ")[0]),
  ]);
  const commands = groupBy(tried, ({ command }) => command).map(
    ([command, [first]]) => `${first?.name}: ${command}`,
  );
  const pipe = machine.pipeBytes ? `, ${size(machine.pipeBytes)} default pipes` : "";
  const software = run.software.flatMap(({ name }) => (used.has(name) ? labelOf(run, name) : []));
  const footnote = [
    `${machine.cpu.replace(/\((R|TM)\)/g, "")}, ${plural(machine.cores, "core")}, ${machine.system.split(" ")[0]}`,
    ...software.filter((label) => !document.verdict?.join().includes(label)),
    ...(run.settings.rounds ? [plural(Number(run.settings.rounds), "round")] : []),
    dateOf(run).slice(0, 10),
  ].join(", ");
  const conditions = [
    `${machine.cpu}, ${plural(machine.cores, "core")}, ${machine.system}${pipe}`,
    software.join(", "),
    Object.entries(run.settings)
      .map(([name, value]) => `${name}: ${value}`)
      .join("; "),
    `Started ${dateOf(run)}`,
  ].filter(Boolean);
  return {
    ...document,
    conditions,
    footnote,
    warnings: [...serious, ...(summary ? failuresOf(cases) : [])],
    ...(summary && {
      brief: {
        blocks: [
          ...summary,
          ...failuresOf(cases).map((text) => warning(text)),
          ...warnings,
          paragraph(`${footnote}. --full shows every case and the method.`),
          ...(document.verdict?.length ? [paragraph(document.verdict.join(" "))] : []),
        ],
      },
    }),
    blocks: [
      ...warnings,
      ...(noisy > 0 ? [noise] : []),
      ...blocks,
      heading("Conditions"),
      list(conditions),
      {
        kind: "appendix",
        title: "Commands",
        items: [...commands, ...new Set(readers.map((reader) => `reader: ${reader}`))],
      },
    ],
  };
}
