// The shootout's answer, in a few sentences worked out from its samples.
import { groupBy } from "../../base/lists.js";
import { duration, figure, size } from "../../base/numbers.js";
import { labelOf } from "../../report/frame.js";
import { describeLead, fastestFirst, versus } from "../../report/ranking.js";
import { interval, times } from "../../report/ratios.js";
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
  const [first, last] = [best.case.runtime, worst.case.runtime];
  if (fast.pipeBytes && slow.pipeBytes && fast.pipeBytes > slow.pipeBytes) {
    return ` ${first} had a ${size(fast.pipeBytes)} pipe, and ${last} ${size(slow.pipeBytes)}.`;
  }
  const cpu = slow.cpu && fast.cpu ? slow.cpu / fast.cpu : 1;
  return cpu > NOTABLE ? ` ${last} spent ${figure(cpu)}x the CPU time on each byte.` : "";
}

/** @param {Panel} panel @param {Results} run @returns {string[]} */
function againstPeers({ entries, title, measure }, run) {
  const [best] = fastestFirst(entries.filter((entry) => entry.case.runtime));
  const peers = entries.filter(
    (entry) => entry !== best && (entry.isBaseline || entry.case.name === "GNU yes"),
  );
  const ratios = peers.flatMap((peer) => {
    const ratio = best && versus(best, peer);
    if (!ratio) return [];
    const spread = ratio.interval ? interval(ratio) : "one round";
    const call = callOf(ratio);
    const doubt = call === "tie" ? "a tie; " : call === "unclear" ? "unclear; " : "";
    return `${times({ ...ratio, interval: undefined })} ${labelOf(run, peer.case.name)} (${doubt}${spread})`;
  });
  if (!best || ratios.length === 0) return [];
  return [
    `${title}, the best port is ${best.case.name}, at ${measure.show(best.rate)}: ${ratios.join(" and ")}.`,
  ];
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

/** @param {Entry[]} starts @param {Results} run @returns {string[]} */
function whoStartsFirst(starts, run) {
  const ranked = fastestFirst(starts);
  // Like beside like: the first engine listed, which is auto unless it was left out.
  const [[, ports = []] = []] = groupBy(
    starts.filter((entry) => entry.case.runtime && entry.rate),
    (entry) => entry.case.group,
  );
  const [first, ...rest] = fastestFirst(ports);
  if (!first) return [];
  const lead = rest[0] && versus(first, rest[0]);
  const doubt = lead && ["tie", "unclear"].includes(callOf(lead)) ? ", but not clearly" : "";
  const others = rest.map(
    ({ case: result, rate }) => `${duration(1 / rate)} for ${result.runtime}`,
  );
  const peer = ranked.find((entry) => entry.isBaseline && !entry.case.runtime);
  return [
    `${first.case.runtime} starts ${rest.length > 0 ? `first${doubt}: ` : "in "}${duration(1 / first.rate)} to its first byte${others.length > 0 ? `, against ${others.join(" and ")}` : ""}.${peer ? ` ${labelOf(run, peer.case.name)} takes ${duration(1 / peer.rate)}.` : ""}`,
  ];
}

/**
 * The runtimes are compared under the first condition, and the best port with its peers under each.
 * @param {Panel[]} panels
 * @param {Entry[]} starts
 * @param {Results} run
 */
export function verdictOf(panels, starts, run) {
  const [main, ...others] = panels;
  const engines = groupBy(
    main?.entries.filter((entry) => entry.case.runtime) ?? [],
    (entry) => entry.case.group,
  );
  const leads = engines.flatMap(([engine, entries]) => {
    const lead = main && describeLead(entries, main.measure, ({ runtime }) => runtime);
    return lead ? `With ${engine}, ${lead}${reasonFor(entries)}` : [];
  });
  return [
    ...(main ? againstPeers(main, run) : []),
    ...leads,
    ...others.flatMap((panel) => againstPeers(panel, run)),
    ...whoStartsFirst(starts, run),
    ...oldGnuNote(run),
  ];
}
