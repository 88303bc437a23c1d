// The shootout's short report: its tables, its chart, and the key that explains them.
import { duration } from "../../base/numbers.js";
import { labelOf } from "../../report/frame.js";
import { listed, properName } from "../../report/names.js";
import { overviewChart, overviewTable } from "../../report/overview.js";
import { describeReader, markOf, readerBoundNote } from "../../report/streams.js";
import { INTERVAL_KEY } from "../../report/terminal-table.js";
import { usualStarts } from "./answer.js";
import { headingOf, methodOf, portOf, rowNameOf } from "./methods.js";

/** @import { Layout } from "../../report/overview.js" */
/** @import { Entry } from "../../report/ranking.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Panel } from "./panels.js" */
/** @import { Stream } from "./schema.js" */

/** This many panels fit side by side, on a terminal and on a phone. */
const PANELS_ABREAST = 2;

/** @param {Panel[]} panels @param {Results} run @returns {string[]} */
function keyFor(panels, run) {
  const cases = panels.flatMap(({ entries }) => entries.map((entry) => entry.case));
  const hasThreadedApi = cases.some(
    (result) => result.group === "native" && portOf(result) === "deno" && result.samples.length > 0,
  );
  return [
    ...new Set(panels.flatMap(({ condition }) => describeReader(condition, run.machine) ?? [])),
    ...(hasThreadedApi
      ? ["The stream APIs do unequal work: only Deno's hands each write to a thread."]
      : []),
    ...readerBoundNote(cases),
  ];
}

/** @param {Entry[]} starts @returns {string[]} */
function describeStartUp(starts) {
  const ports = usualStarts(starts);
  const method = ports[0] && methodOf(ports[0].case);
  if (!method) return [];
  const baseline = starts.filter((entry) => entry.isBaseline && !entry.case.runtime && entry.rate);
  /** @param {Entry} entry */
  const timeOf = ({ rate = 0 }) => duration(1 / rate);
  const times = ports.map((entry) => `${properName(entry.case.runtime)} ${timeOf(entry)}`);
  const other = baseline.map((entry) => ` ${entry.case.name} took ${timeOf(entry)}.`).join("");
  return [`Start-up with ${method.noun}: ${listed(times)}.${other}`];
}

/** @param {Panel[]} featured @param {Entry[]} starts @param {Results} run */
export function summarise(featured, starts, run) {
  /** @type {Layout<Stream>} */
  const layout = {
    groupOf: headingOf,
    nameOf: (result) => rowNameOf(result, run),
    ratioTitle: "ratio",
    markOf,
  };
  const rowsOfPanels = featured.flatMap((_, i) =>
    i % PANELS_ABREAST === 0 ? [featured.slice(i, i + PANELS_ABREAST)] : [],
  );
  const [charted = []] = rowsOfPanels;
  const hasIntervals = featured.some(({ entries }) => entries.some(({ ratio }) => ratio?.interval));
  const ratios = `A ratio is the speed over ${labelOf(run, run.baseline)}.`;
  return {
    summary: rowsOfPanels.map((panels) => overviewTable(panels, layout)),
    summaryKey: [
      ...keyFor(featured, run),
      hasIntervals ? `${ratios} ${INTERVAL_KEY}` : ratios,
      ...new Set(featured.flatMap(({ measure }) => (measure.isTime ? measure.better : []))),
      ...describeStartUp(starts),
    ],
    lead: overviewChart(charted, layout),
    key: [
      "Each program prints one line over and over, as fast as it can.",
      ...keyFor(charted, run),
      ...describeStartUp(starts),
    ],
  };
}
