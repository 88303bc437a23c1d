import { code, groupBy, heading, list, paragraph, table } from "../../report/document.js";
import { frame, identity, whyNoFigure } from "../../report/frame.js";
import { conclude, describeCheck, recordsOf } from "../check/present.js";

/** @typedef {import("./suite.js").Probed} Case */
/** @typedef {import("../../report/document.js").Block} Block */

const MiB = 2 ** 20;

export const DESTINATIONS = /** @type {const} */ ([
  "pipe",
  "non-blocking pipe",
  "socket",
  "terminal",
  "file",
]);

/** @type {Record<string, string>} */
const EXPERIMENTS = { stall: "reader stalls", leave: "reader leaves", exit: "program exits" };

/** @type {Record<string, string>} */
const MEANINGS = {
  blocks: "the thread sleeps inside the write, and no timer or other callback runs",
  waits: "the program pauses, and its event loop goes on turning",
  queues: "writes pile up in memory; the figure is how fast memory grew",
  spins: "the program burns CPU while nothing moves",
  "never fills": "too little output for a stall to matter",
  "never notices": "still running after the reader has gone",
  "ends first": "the program had finished before the reader left",
  loses: "that much output never arrived",
  "never ends": "no exit came to test",
  hangs: "silent, but still running",
};

/** @param {Case | undefined} one */
function cell(one) {
  const [finding] = one?.samples ?? [];
  if (!one || !finding) return one ? identity(one).state : "-";
  const { verdict, detail } = finding;
  return verdict === "queues" || verdict === "loses" ? `${verdict} ${detail}` : verdict;
}

/** @param {string} destination @param {Case[]} cases @returns {Block[]} */
function matrix(destination, cases) {
  const asked = Object.keys(EXPERIMENTS).filter((name) =>
    cases.some(({ facts }) => facts.experiment === name),
  );
  const rows = groupBy(cases, ({ group }) => group).flatMap(([group, members]) => [
    { group },
    ...groupBy(members, ({ runtime }) => runtime).map(([runtime, own]) => {
      const notes = own.map(whyNoFigure);
      if (notes[0] && notes.every(Boolean)) return { cells: [runtime], note: notes[0] };
      return {
        cells: [
          runtime,
          ...asked.map((name) => cell(own.find(({ facts }) => facts.experiment === name))),
        ],
      };
    }),
  ]);
  const aside = {
    file: "A file has no reader to stall or to leave.",
    terminal: "This terminal sends no SIGHUP when it closes, as under nohup.",
  }[destination];
  return [
    heading(`Into a ${destination}`),
    ...(aside ? [paragraph(aside)] : []),
    table(["", ...asked.map((name) => EXPERIMENTS[name] ?? name)], 4, rows),
  ];
}

/** @param {Case} one @returns {Block[]} */
function timeline({ name, facts, samples: [finding] }) {
  if (facts.destination !== "pipe" || !finding?.timeline) return [];
  const points = finding.timeline.flatMap(([x, offered, delivered, memory]) => [
    { series: "offered", x, y: offered / MiB },
    { series: "delivered", x, y: delivered / MiB },
    { series: "memory", x, y: memory / MiB },
  ]);
  const x = "seconds; the reader is stalled in the grey";
  return [
    {
      kind: "lines",
      title: `${name}: ${finding.verdict}`,
      x,
      y: "MiB",
      shade: finding.stalled,
      points,
    },
  ];
}

/** @param {import("../../results/schema.js").Results<import("./suite.js").Case>} run */
export function present(run) {
  const cases = /** @type {Case[]} */ (run.cases.filter(({ condition }) => condition !== "check"));
  const checks = /** @type {import("../check/suite.js").Case[]} */ (
    run.cases.filter(({ condition }) => condition === "check")
  );
  const seen = new Set(cases.flatMap(({ samples }) => samples.map(({ verdict }) => `${verdict}`)));
  const meanings = Object.entries(MEANINGS).flatMap(([verdict, text]) =>
    seen.has(verdict) ? `${verdict}: ${text}.` : [],
  );
  return frame(run, {
    title: "Backpressure on stdout",
    records: [
      ...checks.flatMap(recordsOf),
      ...cases.map((one) => ({
        ...identity(one),
        verdict: one.samples[0]?.verdict,
        detail: one.samples[0]?.detail,
      })),
    ],
    blocks: [
      ...groupBy(cases, ({ facts }) => `${facts.destination}`).flatMap(([destination, members]) =>
        matrix(destination, members),
      ),
      ...(meanings.length > 0 ? [list(meanings)] : []),
      ...checks.flatMap((one) => [
        heading(`On ${one.runtime}`),
        ...describeCheck(one),
        code(conclude(one).line),
      ]),
      ...cases.flatMap(timeline),
    ],
  });
}
