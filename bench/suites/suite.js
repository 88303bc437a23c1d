// These types describe a benchmark. A benchmark has two halves that meet at the results: `plan`
// says what to measure, and `present` turns results, fresh or saved, into a document.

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
 * A timed kind of results has `ratesOf`, which diff uses. It gives one figure for each sample, and
 * a higher figure is faster.
 * @template {Case} [C=Case]
 * @typedef {{
 *   present(run: Results<C>): Document,
 *   ratesOf?(this: void, result: C): number[],
 *   statusOf?(run: Results<C>): number,
 * }} Presenter
 */

/**
 * A ResultKind opens and shows one kind of results. Each part is loaded on demand, so that --help
 * needs no package, and drawing a saved run needs no FFI.
 * @template {Case} [C=Case]
 * @typedef {{
 *   loadPresenter(): Promise<Presenter<C>>,
 *   loadSchema(): Promise<{ schemaOf(result: Case): import("zod").ZodType<C> }>,
 * }} ResultKind
 */

/**
 * @template {OptionTable} [O=OptionTable]
 * @template {Case} [C=Case]
 * @typedef {Omit<Syntax, "options"> & ResultKind<C> & { options: O, loadPlanner():
 *   Promise<Planner<O, C>> }} Suite
 */

export {};
