// Brings a results file from an earlier release up to date, as it is loaded. No other code knows that
// older files exist. This runs before a case is validated, so it passes over what it cannot recognise.

/** @import { Results } from "./schema.js" */

/** @typedef {Record<string, unknown>} Fields */

/** The first release of `check` saved an experiment's title, but no id. */
const IDS = new Map([
  ["a late reader of a pipe", "late-pipe"],
  ["a late reader of a socket", "late-socket"],
  ["a late reader of a non-blocking pipe", "late-non-blocking-pipe"],
  ["a reader that leaves a pipe", "leaves-pipe"],
  ["a reader that leaves a socket", "leaves-socket"],
]);

/** Two strategies of `reads` were named only by the letters of others. */
const STRATEGY_NAMES = new Map([
  ["F A on every core", "F readFileSync on every core"],
  ["G E on every core", "G readFile on every core"],
]);

/** @param {unknown} list @returns {Fields[]} */
const objectsIn = (list) =>
  Array.isArray(list) ? list.filter((item) => typeof item === "object" && item !== null) : [];

/** @param {Fields} finding */
function upgradeFinding(finding) {
  // The first release saved only whether the cure worked, and later ones saved that twice.
  const { registerCures } = finding;
  finding.cure ??= {
    state: registerCures === undefined ? "not tried" : registerCures ? "cured" : "not cured",
  };
  delete finding.registerCures;
  // The experiment's id says this.
  delete finding.inFile;
  // This cause was known only from the words of the evidence.
  if (finding.name === "crash-on-close" && `${finding.evidence}`.includes("ConnectionResetError"))
    finding.cause ??= "connection-reset";
}

/** @param {Results} run It is changed in place. Checks are saved by `check`, and by `backpressure --script`. */
export function upgrade(run) {
  if (run.benchmark === "reads")
    for (const one of run.cases) one.name = STRATEGY_NAMES.get(one.name) ?? one.name;
  const samples = objectsIn(run.cases.flatMap(({ samples }) => samples));
  for (const reference of objectsIn(samples.map(({ reference }) => reference)))
    reference.otherOutput ??= [];
  for (const experiment of samples.flatMap(({ experiments }) => objectsIn(experiments))) {
    experiment.id ??= IDS.get(`${experiment.title}`) ?? experiment.title;
    objectsIn(experiment.findings).forEach(upgradeFinding);
  }
}
