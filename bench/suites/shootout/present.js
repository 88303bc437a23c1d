import { ENGINE_NAMES, ENGINES } from "../../../shared/repeat/engines.js";
import { groupBy, heading, list, paragraph, table } from "../../report/document.js";
import { frame, identity, whyNoFigure } from "../../report/frame.js";
import { figure, interval, times } from "../../report/text.js";
import { READER_BOUND_NOTE, READERS, summarise } from "../../report/throughput.js";
import { medianOf } from "../../results/statistics.js";

/** @typedef {import("./suite.js").Stream} Stream */
/** @typedef {import("./suite.js").StartUp} StartUp */
/** @typedef {import("../../report/document.js").Block} Block */

/** @param {string} group An engine's name, or "others". */
function titleOf(group) {
  const engine = ENGINE_NAMES.find((name) => name === group);
  return engine ? `${engine}: ${ENGINES[engine].summary}` : "Other programs";
}

/**
 * @param {string} reader
 * @param {ReturnType<typeof summarise>[]} summaries
 * @param {string | null} baseline
 * @returns {Block[]}
 */
function race(reader, summaries, baseline) {
  const fastest = Math.max(...summaries.map(({ speed }) => speed ?? 0));
  const rows = groupBy(summaries, (one) => one.case.group).flatMap(([group, members]) => [
    { group: titleOf(group) },
    ...members.map(({ case: one, speed = 0, speedText, ratio, cpu, memory }) => {
      const note = whyNoFigure(one);
      if (note) return { cells: [one.name], note };
      const against = one.name === baseline ? "baseline" : times(ratio);
      return {
        cells: [
          one.name,
          speedText,
          against,
          interval(ratio),
          figure(cpu),
          memory?.toFixed(0) ?? "-",
        ],
        bar: speed / fastest,
      };
    }),
  ]);
  const bars = summaries.map(({ case: one, speed, range, speedText, ratio }) => ({
    label: one.name,
    series: one.runtime,
    value: speed,
    range,
    text:
      speed === undefined
        ? identity(one).state
        : `${speedText}${ratio ? ` (${times(ratio)})` : ""}`,
  }));
  return [
    heading(`Through ${reader}`),
    paragraph(READERS[reader] ?? ""),
    {
      kind: "bars",
      title: `yes | ${reader}, against ${baseline}`,
      axis: "GiB/s: median and range",
      bars,
    },
    table(["", "GiB/s", "ratio", "95% interval", "ms/GiB", "MiB"], 1, rows),
  ];
}

/** @param {import("../../results/schema.js").Results<import("./suite.js").Case>} run */
function wholeJobs({ cases }) {
  const jobs = /** @type {import("./suite.js").Empty[]} */ (
    cases.filter(({ facts, condition }) => "jobBytes" in facts || condition === "empty script")
  );
  const rows = groupBy(jobs, ({ condition }) => condition).flatMap(([group, members]) => [
    { group },
    ...members.map(({ name, samples }) => ({
      cells: [name, figure(medianOf(samples, ({ seconds }) => seconds * 1000))],
    })),
  ]);
  return jobs.length > 0 ? [heading("Whole jobs"), table(["", "ms"], 1, rows)] : [];
}

/** @param {import("../../results/schema.js").Results<import("./suite.js").Case>} run */
export function present(run) {
  const starts = /** @type {StartUp[]} */ (
    run.cases.filter(({ condition }) => condition === "start-up")
  ).map((one) => ({
    one,
    ms: medianOf(one.samples, (s) => s.firstByteMs),
  }));
  const streams = /** @type {Stream[]} */ (
    run.cases.filter(({ condition }) => condition !== "start-up" && condition !== "empty script")
  );
  const races = groupBy(streams, ({ condition }) => condition).map(([reader, cases]) => {
    const baseline = cases.find(({ name }) => name === run.baseline);
    return { reader, summaries: cases.map((one) => summarise(one, baseline)) };
  });
  const summaries = races.flatMap((one) => one.summaries);
  const slowest = Math.max(...starts.map(({ ms }) => ms ?? 0));

  return frame(run, {
    title: "yes shootout",
    readers: streams.map(({ facts }) => facts.reader),
    noisy: summaries.filter(({ noisy }) => noisy).length,
    records: summaries.map(({ record }) => ({
      ...record,
      first_byte_ms: starts.find(({ one }) => one.name === record.name)?.ms,
    })),
    blocks: [
      ...races.flatMap((one) => race(one.reader, one.summaries, run.baseline)),
      ...wholeJobs(run),
      heading("Start-up"),
      table(
        ["", "ms to first byte"],
        1,
        starts.map(({ one, ms = 0 }) => {
          const note = whyNoFigure(one);
          return note
            ? { cells: [one.name], note }
            : { cells: [one.name, figure(ms)], bar: ms / slowest };
        }),
      ),
      heading("How to read this"),
      list([
        "GiB/s is the median over shuffled rounds of fresh processes, with start-up left out. Each writer's bytes were checked first.",
        `The ratio to ${run.baseline} is the geometric mean of the ratios within each round. It is a tie when its interval holds 1.`,
        "ms/GiB is the writer's CPU time, and MiB its peak resident memory.",
        READER_BOUND_NOTE,
      ]),
    ],
  });
}
