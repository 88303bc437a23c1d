// Runs a JavaScript command again with `register`, where that might cure it.
import { areAlike, experimentsToCure, finishesUnread } from "../judge/cures.js";
import { preloadFor, withPreload } from "../observe/preload.js";
import { LEAVES } from "../plan.js";
import { profileOf } from "../profile.js";
import { runExperiment, runUndisturbed } from "./check.js";

/** @import { Inside, Trial } from "../observed.js" */
/** @import { Experiment } from "../plan.js" */
/** @import { Check } from "./check.js" */

const MODULES = {
  register: { esm: "shared/stdout/register.js", cjs: "shared/stdout/cjs/register.cjs" },
  finish: { esm: "shared/stdout/register/finish.js", cjs: "shared/stdout/cjs/finish.cjs" },
};

/** @param {Check} check @param {Inside} inside @param {keyof MODULES} name @param {Experiment[]} experiments */
async function tryModule(check, { kinds, mayNotRead }, name, experiments) {
  const preload = preloadFor(check.command, kinds, MODULES[name]);
  if (mayNotRead && !preload.deno) return;
  const cured = { ...check, command: withPreload(check.command, preload) };
  /** @type {Trial} */
  const trial = { preload, file: await runUndisturbed(cured, "file"), runs: {} };
  for (const experiment of experiments)
    trial.runs[experiment.id] = await runExperiment(cured, experiment);
  check.observed.trials = { ...check.observed.trials, [name]: trial };
}

/** @param {Check} check Its `observed` gains the trials. @param {Inside} inside */
export async function tryCures(check, inside) {
  const { observed } = check;
  const chosen = [...experimentsToCure(observed).values()];
  // A reader that leaves takes little time, and a cure may work for a socket but not for a pipe.
  const wanted = observed.plan.filter((experiment) =>
    chosen.some(
      (other) =>
        other === experiment ||
        (other.reader === "leaves" && areAlike(other, experiment) && observed.runs[experiment.id]),
    ),
  );
  if (wanted.length === 0 || inside.kinds.length === 0) return;

  // `register` ends a command with no `error` listener when its reader leaves, so `register/finish`
  // may suit this one better. It is tried first, because it leaves no work half done.
  const leaving =
    wanted.find(({ reader }) => reader === "leaves") ??
    (finishesUnread(observed) ? observed.plan.find(({ id }) => id === LEAVES) : undefined);
  if (leaving && profileOf(observed.references).ends)
    await tryModule(check, inside, "finish", [leaving]);
  await tryModule(check, inside, "register", [...new Set(wanted.concat(leaving ?? []))]);
}
