// What a benchmark declares. Types only. It is two halves that meet at the results: `plan` says
// what to measure, and `present` turns results, fresh or saved, into a document.

/** @import { OptionTable, Values } from "../base/options.js" */
/** @import { Syntax } from "../cli/parse.js" */
/** @import { Executor } from "../measure/executor.js" */
/** @import { Plan } from "../measure/rounds.js" */
/** @import { Document } from "../report/document.js" */
/** @import { Case, Results } from "../results/schema.js" */
/** @import { ZodType } from "zod" */

/**
 * @template {OptionTable} O
 * @template {Case} C
 * @typedef {{ plan(options: Values<O>,
 *   executor: Executor,
 *   operands: string[]): Promise<Plan<C>> }} Planner
 */

/**
 * The planner loads late, so that drawing a saved run needs no FFI and starts no process. A timed
 * benchmark has `ratesOf`, for diff: a figure for each sample, of which more is faster.
 * @template {OptionTable} [O=OptionTable]
 * @template {Case} [C=Case]
 * @typedef {Omit<Syntax, "options"> & {
 *   options: O,
 *   schemaOf(result: Case): ZodType<C>,
 *   loadPlanner(): Promise<Planner<O, C>>,
 *   ratesOf?(this: void, result: C): number[],
 *   statusOf?(run: Results<C>): number,
 *   present(run: Results<C>): Document,
 * }} Suite
 */

export {};
