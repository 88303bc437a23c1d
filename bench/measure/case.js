// A case is one thing measured under one condition.

/**
 * @template [Facts=object]
 * @template [Sample={ round: number }]
 * @typedef {Record<"name" | "group" | "condition" | "runtime" | "command" | "reason", string>
 *   & { state: "ok" | "skipped" | "stopped" | "failed", facts: Facts, samples: Sample[] }} Case
 */

/**
 * @template Facts
 * @typedef {{ name: string, command: string, group?: string, condition?: string, runtime?: string,
 *   facts: Facts, missing?: string | undefined }} Label
 */

/**
 * @template Facts
 * @param {Label<Facts>} label
 * @returns {Case<Facts, never>}
 */
export const blankCase = ({ missing, ...label }) => ({
  ...{ group: "", condition: "", runtime: "", ...label },
  state: missing ? "skipped" : "ok",
  reason: missing ?? "",
  samples: [],
});
