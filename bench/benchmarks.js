import { present as backpressure } from "./backpressure/present.js";
import { present as ladder } from "./ladder/present.js";
import { present as reads } from "./reads/present.js";
import { present as shootout } from "./shootout/present.js";
import { present as sizes } from "./sizes/present.js";

/**
 * Each benchmark is two halves that meet at the results: `plan` says what to measure, and
 * `present` turns results, fresh or saved, into a document.
 * @type {Record<import("./results.js").BenchmarkName, {
 *   planner: () => Promise<{ plan: (options: import("./options.js").Options) => Promise<import("./run/rounds.js").Plan> }>,
 *   present: (results: any) => import("./report/document.js").Document }>}
 */
export const BENCHMARKS = {
  shootout: { planner: () => import("./shootout/plan.js"), present: shootout },
  sizes: { planner: () => import("./sizes/plan.js"), present: sizes },
  ladder: { planner: () => import("./ladder/plan.js"), present: ladder },
  backpressure: { planner: () => import("./backpressure/plan.js"), present: backpressure },
  reads: { planner: () => import("./reads/plan.js"), present: reads },
};
