// The shootout's answer, in a few sentences worked out from its samples.
import { groupBy } from "../../base/lists.js";
import { figure, size } from "../../base/numbers.js";
import { labelOf } from "../../report/frame.js";
import {
  describeLead,
  leadOf,
  listed,
  properName,
  sayFigure,
  sayLead,
  sayMargins,
} from "../../report/lead.js";
import { fastestFirst, timeTaken, versus } from "../../report/ranking.js";
import { costsOf } from "../../report/streams.js";
import { callOf } from "../../results/statistics.js";

/** @import { Entry } from "../../report/ranking.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Panel } from "./present.js" */
/** @import { Stream } from "./schema.js" */

/** The first GNU yes that splices. */
const GNU_ZERO_COPY = "9.11";
/** A difference in CPU time for each byte that is large enough to explain one in speed. */
const NOTABLE = 1.3;

/** @param {Entry} entry */
const isPort = (entry) => entry.case.runtime !== "";
/** @param {Entry} entry */
const runtimeOf = (entry) => properName(entry.case.runtime);

/** @param {Entry<Stream>[]} entries Of one engine. @returns {string} Empty if no measurement explains them. */
function reasonFor(entries) {
  const ranked = fastestFirst(entries);
  const [best, worst] = [ranked[0], ranked.at(-1)];
  if (!best || !worst) return "";
  if (ranked.every((entry) => costsOf(entry.case).readerBound))
    return " The reader was at its limit.";
  const gap = versus(best, worst);
  if (!gap || callOf(gap) !== "faster") return "";
  const [fast, slow] = [costsOf(best.case), costsOf(worst.case)];
  const [first, last] = [runtimeOf(best), runtimeOf(worst)];
  if (fast.pipeBytes && slow.pipeBytes && fast.pipeBytes > slow.pipeBytes) {
    return ` ${first} had a ${size(fast.pipeBytes)} pipe, and ${last} ${size(slow.pipeBytes)}.`;
  }
  const cpu = slow.cpu && fast.cpu ? slow.cpu / fast.cpu : 1;
  return cpu > NOTABLE ? ` ${last} spent ${figure(cpu)}x the CPU time on each byte.` : "";
}

/** @param {Panel} panel @returns {string[]} Like beside like: who leads with each engine, and why. */
export const byEngine = ({ entries, measure }) =>
  groupBy(entries.filter(isPort), (entry) => entry.case.group).flatMap(([engine, own]) => {
    const lead = describeLead(own, measure, runtimeOf);
    return lead ? `With ${engine}, ${lead}.${reasonFor(own)}` : [];
  });

/**
 * One for each runtime: its first engine, unless another is clearly faster. Simply taking the
 * fastest would pick the luckiest.
 * @template {Entry} E
 * @param {E[]} entries
 */
const atTheirBest = (entries) =>
  groupBy(entries.filter(isPort), runtimeOf).flatMap(([, own]) => leadOf(own)?.front[0] ?? []);

/** @param {Panel} panel @param {Results} run @returns {string[]} */
export function whoIsFastest({ entries, title, condition, measure }, run) {
  /** @param {Entry} entry */
  const nameOf = (entry) => (isPort(entry) ? runtimeOf(entry) : labelOf(run, entry.case.name));
  const ports = atTheirBest(entries);
  const lead = leadOf([...ports, ...entries.filter((entry) => !isPort(entry))]);
  if (!lead) return [];
  const { front, behind } = lead;
  const allTie = ports.length === 3 && front.length === 3 && front.every(isPort);
  const who = allTie ? "all three runtimes" : listed(front.map(nameOf));

  const peers = behind.filter((entry) => !isPort(entry));
  const bestPort = front.some(isPort) ? undefined : behind.find(isPort);
  const beaten = behind.filter(
    (entry) =>
      entry === bestPort ||
      entry === peers[0] ||
      (!isPort(entry) && (entry.isBaseline || entry.case.name === "GNU yes")),
  );
  const margins = sayMargins(lead, beaten, nameOf);
  const limit = front.every((entry) => costsOf(entry.case).readerBound)
    ? `, which is ${condition.startsWith("pv") ? "pv" : "the reader"}'s limit`
    : "";
  return [`${title}, ${sayLead(lead, measure, who)}${limit}${margins}.`];
}

/** @param {Panel} panel @returns {string[]} */
function withOwnApis({ entries, measure }) {
  const own = entries.filter((entry) => entry.case.group === "native" && entry.rate);
  const lead = leadOf(own);
  const isAllThereIs = atTheirBest(entries).every((entry) => own.includes(entry));
  if (!lead || own.length < 2 || isAllThereIs) return [];
  return [`With their own APIs, ${sayLead(lead, measure, listed(lead.front.map(runtimeOf)))}.`];
}

/** @param {Entry[]} starts @returns {string[]} */
function whoStartsFirst(starts) {
  const measured = starts.filter((entry) => isPort(entry) && entry.rate);
  // The first engine listed, which is auto unless it was left out.
  const lead = leadOf(measured.filter((entry) => entry.case.group === measured[0]?.case.group));
  if (!lead) return [];
  const verb = lead.front.length > 1 ? "start" : "starts";
  const first = lead.behind.length > 0 ? " first," : "";
  const said = `${listed(lead.front.map(runtimeOf))} ${verb}${first} in ${sayFigure(lead, timeTaken("time"))}.`;
  return [first ? `Of the runtimes, ${said}` : said];
}

/** @param {Results} run @returns {string[]} */
export function oldGnuNote(run) {
  if (!run.machine.system.startsWith("Linux")) return [];
  return run.software.flatMap(({ name, version }) => {
    const number = /\d+\.\d+/.exec(version)?.[0];
    const compared =
      run.cases.some((result) => result.name === name && result.samples.length > 0) &&
      [run.baseline, "GNU yes"].includes(name);
    const old = number && number.localeCompare(GNU_ZERO_COPY, "en", { numeric: true }) < 0;
    return compared && old && `${name} ${version}`.includes("GNU")
      ? `${labelOf(run, name)} predates zero-copy, which came in ${GNU_ZERO_COPY}, so ratios to it flatter the ports.`
      : [];
  });
}

/**
 * Three sentences at most. Conditions that were asked for come before the rest.
 * @param {Panel[]} panels The featured ones.
 * @param {Entry[]} starts
 * @param {Results} run
 */
export const verdictOf = (panels, starts, run) =>
  [
    ...panels.flatMap((panel) => whoIsFastest(panel, run)),
    ...(panels.length === 1 ? panels.flatMap(withOwnApis) : []),
    ...whoStartsFirst(starts),
  ].slice(0, 3);
