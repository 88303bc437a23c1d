// Makes every run that a check needs. What they mean is for judge.js to say.
import { existsSync } from "node:fs";
import { BadInput, causeOf } from "../base/errors.js";
import { itemAt } from "../base/lists.js";
import { endsAsUsual } from "../probe/symptoms.js";
import { system } from "../process/system/index.js";
import { libc, whyNoLibc } from "../process/system/libc.js";
import { damageOf, isBinary, isDrawnFrom, varies } from "./compare-output.js";
import { tryCures } from "./cures.js";
import { experimentsFor } from "./experiments.js";
import { levelOf } from "./findings.js";
import { verdictOf, whyUntestable } from "./judge.js";
import { OUTPUT_CAP, recordReference } from "./readers.js";

/** @import { Recording } from "../probe/session.js" */
/** @import { Experiment } from "./experiments.js" */
/** @import { FindingName } from "./findings.js" */
/** @import { Basis } from "./judge-delivery.js" */
/** @import { Observed } from "./judge.js" */
/** @import { Command, Route } from "./readers.js" */

/** For the reference runs: more than a command should need, and less than a laptop has. */
const REFERENCE_MEMORY = 4 * 2 ** 30;
/** Above twice the reference's peak: room to show growth, without letting it fill the machine. */
const EXPERIMENT_HEADROOM = 2 ** 29;
/** For output that a race may have shuffled, or a message that comes by chance. One that shows in a sixth of the runs is then rarely missed. */
const RERUNS = { most: 30, seconds: 6 };

/** @param {Observed} observed @param {Experiment[]} experiments @returns {FindingName[]} Faults and warnings. */
const foundIn = (observed, experiments) =>
  experiments
    .flatMap((experiment) => verdictOf(experiment, observed).findings.map(({ name }) => name))
    .filter((name) => levelOf(name) !== "note");

/**
 * Two runs can agree by chance, as in the time of day, and a command can spoil its own next run. So
 * a finding is confirmed against later runs into a file.
 * @param {Observed} observed
 * @param {Experiment[]} experiments
 * @param {(route?: Partial<Route>) => Promise<Recording>} rerun
 */
async function confirm(observed, experiments, rerun) {
  const { references, merged, runs } = observed;
  const found = () => foundIn(observed, experiments);
  const findsMerged = () =>
    foundIn(
      observed,
      experiments.filter(({ route }) => route.watched === "both" && route.destination === "pipe"),
    ).length > 0;
  if (findsMerged()) merged.push(await rerun({ watched: "both" }));
  const [first] = references;
  const surely = [
    "unbounded-memory",
    "busy-wait",
    "out-of-order",
    "fails-when-non-blocking",
    "ignores-close",
  ];
  if (!first || found().every((name) => surely.includes(name))) return;
  const later = await rerun();
  if (!endsAsUsual(later, references) && first.end?.status === 0) {
    observed.relapse = later;
    return;
  }
  references.push(later);
  /** @param {Experiment} experiment Whether chance could explain it. */
  function isDoubtful(experiment) {
    const output = runs[experiment.title]?.output;
    return verdictOf(experiment, observed).findings.some(
      ({ name, onStderr }) =>
        onStderr ||
        (name === "wrong-bytes" &&
          output &&
          first &&
          isDrawnFrom(output.start, first.output.start)),
    );
  }
  if (!first.end || observed.expected) return;
  const deadline = performance.now() + RERUNS.seconds * 1000;
  for (
    let i = 0, doubtful = experiments.some(isDoubtful);
    doubtful && i < RERUNS.most && performance.now() < deadline;
    i++
  ) {
    const again = await rerun();
    if (
      references.some(
        ({ output, errors }) =>
          again.output.hash === output.hash && again.errors.lines === errors.lines,
      )
    )
      continue;
    references.push(again);
    doubtful = !varies(references) && experiments.some(isDoubtful);
  }
}

/**
 * What a pipe gets may be right, and differ: a command that reopens its stdout empties a file, and an
 * archiver that cannot seek writes another format. A prompt reader's run is then the reference.
 * @param {Observed} observed
 * @param {(route: Partial<Route>) => Promise<Recording>} rerun
 */
async function suspectFile(observed, rerun) {
  const { references, runs, expected } = observed;
  const [piped, overSocket] = Object.values(runs);
  const { output, end } = itemAt(references, 0);
  if (expected || !piped?.end || !end || varies(references) || !endsAsUsual(piped, references))
    return;
  if (damageOf(piped, observed)?.name !== "wrong-bytes") return;
  const streams = isBinary(output) && overSocket?.output.hash === piped.output.hash;
  const damaged =
    !streams && piped.output.bytes > output.bytes && isDrawnFrom(output.start, piped.output.start);
  if (!streams && !damaged) return;
  const prompt = await rerun({ destination: "pipe" });
  if (prompt.output.hash === piped.output.hash)
    observed.intoFile = { damaged, references: references.splice(0, Infinity, prompt) };
}

/**
 * @param {Pick<Command, "argv" | "env" | "stdin">} given
 * @param {object} settings
 * @param {number} settings.timeout Seconds for a reference run.
 * @param {Basis["expected"]} [settings.expected]
 * @param {number | undefined} [settings.stall] The least, in seconds.
 * @param {boolean} [settings.cures] Whether to try them.
 * @returns {Promise<Observed>}
 */
export async function observe(given, { timeout, expected, stall, cures = true }) {
  const lacks = {
    terminal: libc ? undefined : `no terminal can be opened: ${whyNoLibc}`,
    fullDisk: existsSync("/dev/full") ? undefined : "this system has no /dev/full",
  };
  /** @type {Observed} */
  const observed = {
    timeout,
    expected,
    stall,
    lacks,
    hasInput: given.stdin !== undefined,
    references: [],
    merged: [],
    runs: {},
  };
  const { references, merged, runs } = observed;
  const unbounded = system.whyNoProcesses();
  if (unbounded) return { ...observed, refusal: `its memory cannot be bounded: ${unbounded}` };
  const first = await recordReference(
    { ...given, memoryCap: REFERENCE_MEMORY },
    { seconds: timeout },
  );
  if (first.end?.error)
    throw new BadInput(`cannot run ${given.argv[0]}: ${causeOf(first.end.error)}`);
  references.push(first);
  if (whyUntestable(observed) || experimentsFor(observed).length === 0) return observed;

  const command = { ...given, memoryCap: 2 * first.peakBytes + EXPERIMENT_HEADROOM };
  // Of an endless command, only the start can be compared.
  const limits = first.end
    ? { seconds: 3 * timeout }
    : { seconds: timeout / 5, toStart: 3 * timeout, bytes: OUTPUT_CAP / 8 };
  /** @param {Partial<Route>} [route] */
  const rerun = (route) =>
    recordReference(command, {
      ...limits,
      ...(observed.intoFile && { destination: "pipe" }),
      ...route,
    });
  references.push(await rerun());
  if (whyUntestable(observed)) return observed;
  if (first.errors.bytes > 0 && first.output.bytes > 0 && first.end)
    merged.push(await rerun({ watched: "both" }));

  const runnable = experimentsFor(observed).filter(({ notTested }) => !notTested);
  const mayStopIt = (/** @type {Experiment} */ { reader }) =>
    reader === "full" || reader === "leaves";
  for (const group of [
    runnable.filter((experiment) => !mayStopIt(experiment)),
    runnable.filter(mayStopIt),
  ]) {
    for (const { title, record } of group) runs[title] = await record(command);
    if (!group.some(mayStopIt)) await suspectFile(observed, rerun);
    await confirm(
      observed,
      experimentsFor(observed).filter(({ title }) =>
        group.some((member) => member.title === title),
      ),
      rerun,
    );
  }
  if (cures && !observed.relapse)
    Object.assign(observed, await tryCures(command, observed, limits));
  return observed;
}
