// What a benchmark declares. Types only. It is two halves that meet at the results: `plan` says
// what to measure, and `present` turns results, fresh or saved, into a document.

/** @import { OptionTable, Syntax, Values } from "../base/options.js" */
/** @import { Case } from "../measure/case.js" */
/** @import { Executor } from "../measure/executor.js" */
/** @import { Plan } from "../measure/rounds.js" */
/** @import { Document } from "../report/document.js" */
/** @import { Results } from "../results/schema.js" */

/**
 * @template {OptionTable} O
 * @template {Case} C
 * @typedef {{ plan(options: Values<O>,
 *   executor: Executor,
 *   operands: string[]): Promise<Plan<C>> }} Planner
 */

/**
 * What it takes to open and show one kind of results. A timed kind has `ratesOf`, for diff: a
 * figure for each sample, of which more is faster.
 * @template {Case} [C=Case]
 * @typedef {{
 *   schemaOf(result: Case): import("zod").ZodType<C>,
 *   ratesOf?(this: void, result: C): number[],
 *   statusOf?(run: Results<C>): number,
 *   present(run: Results<C>): Document,
 * }} Presenter
 */

/**
 * The planner loads late, so that drawing a saved run needs no FFI and starts no process.
 * @template {OptionTable} [O=OptionTable]
 * @template {Case} [C=Case]
 * @typedef {Omit<Syntax, "options"> & Presenter<C> & { options: O, loadPlanner(): Promise<Planner<O, C>> }} Suite
 */

export {};
