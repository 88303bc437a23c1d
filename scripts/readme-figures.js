// Writes the parts of the README that come from saved runs.
import { escapeMarkup } from "../bench/base/text.js";
import { marginsOf } from "../bench/report/claims.js";
import { labelOf } from "../bench/report/frame.js";
import { listed } from "../bench/report/names.js";
import { lowEnd } from "../bench/report/ratios.js";
import { workloadsOf } from "../bench/suites/lines/present.js";
import { panelsOf } from "../bench/suites/shootout/panels.js";

/** @import { Document } from "../bench/report/document.js" */
/** @import { Entry } from "../bench/report/ranking.js" */
/** @import { Results } from "../bench/results/schema.js" */
/** @import { Raced } from "../bench/suites/race/schema.js" */

/** These rivals use zero-copy too, so they are the ones to beat. */
const RIVALS = ["GNU yes", "uutils"];

/** @param {Document} document @returns {string} The picture, with all that it says as its alt text. */
export function pictureTag({ picture, lead = [] }) {
  const charts = lead.map(
    ({ title, bars }) =>
      `${title}: ${bars.map(({ label, text }) => `${label} at ${text}`).join(", ")}.`,
  );
  const alt = escapeMarkup([...(picture?.sentences ?? []), ...charts].join(" "));
  return `<img src="docs/shootout.png" width="640" alt="${alt}">`;
}

/**
 * Returns the least lead that the intervals show, over every pair.
 * @param {Entry[]} ours
 * @param {(entry: Entry) => Entry[]} rivalsOf
 */
function leadOf(ours, rivalsOf) {
  const [claim, ...others] = marginsOf(ours, rivalsOf);
  const isOurs = ours.every((entry) => claim?.subjects.some((subject) => subject === entry));
  if (claim?.kind !== "margin" || others.length > 0 || !isOurs)
    throw new Error("a saved run does not show a lead that the README claims: reword the README");
  return `at least ${lowEnd(claim.atLeast)} times as fast as`;
}

/**
 * The claim is about the default engine, because that is what the README's commands run.
 * @param {Results} run
 */
export function boldClaim(run) {
  const entries = panelsOf(run).find(({ condition }) => condition === "pv")?.entries ?? [];
  const ports = entries.filter((entry) => entry.case.group === "auto");
  const rivals = entries.filter((entry) => RIVALS.includes(entry.case.name));
  const names = listed(rivals.map((entry) => labelOf(run, entry.case.name)));
  return `**Through pv, each port, run as above, is ${leadOf(ports, () => rivals)} ${names}.**`;
}

/** @param {Results<Raced>} run A run of `lines`, whose first workload is CSV. */
export function libraryClaim(run) {
  const { library = [], usual = [], c } = workloadsOf(run)[0]?.rivals ?? {};
  const overUsual = leadOf(library, ({ case: { runtime } }) =>
    usual.filter((entry) => entry.case.runtime === runtime),
  );
  const overC = leadOf(library, () => (c ? [c] : []));
  return `Printing short CSV lines with such a template was ${overUsual} \`console.log\` on each runtime,\nand ${overC} C's \`printf\`.`;
}
