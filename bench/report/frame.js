// What every report has around its own findings: warnings above, and the conditions below.

import { groupBy, heading, list, warning } from "./document.js";
import { size } from "./text.js";

/** Shares of the machine's CPU time past which ratios start to wander. */
const BUSY = 0.15;
const STOLEN = 0.05;

/** @param {number} share */
const percent = (share) => `${Math.round(share * 100)}%`;

/**
 * @param {import("../results/schema.js").Case} one
 * @returns {string | undefined} What to show in place of numbers.
 */
export function whyNoFigure({ state, reason, samples }) {
  if (state !== "ok") return `${state}: ${reason}`;
  return samples.length === 0 ? "not run" : undefined;
}

/** @param {import("../results/schema.js").Case} one The columns that start every CSV row. */
export const identity = ({ name, group, runtime, condition, state, reason, samples }) => ({
  name,
  group,
  runtime,
  condition,
  state: state === "ok" && samples.length === 0 ? "not run" : state,
  reason,
  samples: samples.length,
});

/**
 * @param {import("../results/schema.js").Results} run
 * @param {import("./document.js").Document & { noisy?: number, readers?: string[] }} findings
 * @returns {import("./document.js").Document}
 */
export function frame(run, { title, blocks, records, noisy = 0, readers = [] }) {
  const { machine, load, cases } = run;
  const warnings = [
    !run.complete && "The run was interrupted. These are the samples that had finished.",
    ...run.notes,
    load.before > BUSY &&
      `The machine was ${percent(load.before)} busy before the run. Close other programs.`,
    load.stolen > STOLEN &&
      `The hypervisor took ${percent(load.stolen)} of the CPU time. A quieter host gives narrower intervals.`,
    noisy > 0 &&
      `${noisy} of the results varied a lot between rounds, and are marked ~. More --rounds may help.`,
  ].filter((text) => text !== false);

  const commands = groupBy(cases, ({ command }) => command).map(
    ([command, [first]]) => `${first?.name}: ${command}`,
  );
  const pipe = machine.pipeBytes ? `, ${size(machine.pipeBytes)} default pipes` : "";
  return {
    title,
    records,
    blocks: [
      ...warnings.map(warning),
      ...blocks,
      heading("Conditions"),
      list(
        [
          `${machine.cpu}, ${machine.cores} cores, ${machine.system}${pipe}`,
          run.software.map(({ name, version }) => `${name} ${version}`).join(", "),
          Object.entries(run.settings)
            .map(([name, value]) => `${name}: ${value}`)
            .join("; "),
          `Started ${new Date(run.started).toISOString().slice(0, 16).replace("T", " ")} UTC`,
        ].filter(Boolean),
      ),
      {
        kind: "appendix",
        title: "Commands",
        items: [...commands, ...new Set(readers.map((reader) => `reader: ${reader}`))],
      },
    ],
  };
}
