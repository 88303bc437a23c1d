// What a benchmark declares. Types only. It is two halves that meet at the results: `plan` says
// what to measure, and `present` turns results, fresh or saved, into a document.

/** @typedef {import("../results/schema.js").Case} Case */
/** @typedef {import("../base/options.js").OptionTable} OptionTable */

/**
 * @template {OptionTable} O
 * @template {Case} C
 * @typedef {{ plan(options: import("../base/options.js").Values<O>,
 *   executor: import("../measure/executor.js").Executor,
 *   operands: string[]): Promise<import("../measure/rounds.js").Plan<C>> }} Planner
 */

/**
 * The planner loads late, so that drawing a saved run needs no FFI and starts no process. A timed
 * benchmark has `ratesOf`, for diff: a figure for each sample, of which more is faster.
 * @template {OptionTable} [O=OptionTable]
 * @template {Case} [C=Case]
 * @typedef {Omit<import("../cli/parse.js").Syntax, "options"> & {
 *   options: O,
 *   schemaOf(one: Case): import("zod").ZodType<C>,
 *   loadPlanner(): Promise<Planner<O, C>>,
 *   ratesOf?(this: void, one: C): number[],
 *   statusOf?(run: import("../results/schema.js").Results<C>): number,
 *   present(run: import("../results/schema.js").Results<C>): import("../report/document.js").Document,
 * }} Suite
 */

export {};
