// Defines the results file, which is the one place where measuring and reporting meet.
// docs/results.md describes the format. Each benchmark declares the facts and samples of its own cases.
import { z } from "zod";
import { FORMAT, VERSION } from "./format.js";

/** @import { Case } from "../measure/case.js" */

// These limits are far beyond any measurement, yet near enough to 1 that no product or quotient in a
// report overflows.
const MOST = 1e18;
const LEAST = 1e-12;
/** An amount may be the difference of two readings, so it can be as small as a rounding error. */
const LEAST_AMOUNT = 1e-24;

/** @param {z.ZodNumber} number @param {number} least */
const measurable = (number, least) =>
  number.refine((value) => value === 0 || (value >= least && value <= MOST), {
    error: ({ input }) =>
      `${input} is too ${Number(input) > 1 ? "large" : "small"} to be a measurement`,
  });

export const amount = measurable(z.number().nonnegative(), LEAST_AMOUNT);
export const positive = measurable(z.number().positive(), LEAST);

const sample = z.object({ round: z.int().nonnegative() });

/** @template {z.core.$ZodLooseShape} Shape @param {Shape} shape */
export const sampleWith = (shape) => z.object({ ...sample.shape, ...shape });

export const throughput = sampleWith({
  bytes: positive,
  seconds: positive,
  /** This field and those below it are null where /proc or FFI is missing. */
  writerCpu: amount.nullable(),
  readerCpu: amount.nullable(),
  readerWaits: amount.nullable(),
  peakBytes: amount.nullable(),
  pipeBytes: amount.nullable(),
});

const label = z.object({
  name: z.string(),
  group: z.string(),
  /** The condition is the reader, the destination or the workload that the case ran under. */
  condition: z.string(),
  runtime: z.string(),
  command: z.string(),
  state: z.enum(["ok", "skipped", "stopped", "failed"]),
  reason: z.string(),
});

/**
 * @template {z.core.$ZodLooseShape} Facts
 * @template {z.ZodType} Sample
 * @param {Facts} facts The fields that only this benchmark's cases have.
 * @param {Sample} samples
 */
export const caseWith = (facts, samples) =>
  z.object({ ...label.shape, facts: z.object(facts), samples: z.array(samples) });

const header = z.object({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  benchmark: z.string(),
  args: z.array(z.string()),
  /** This is the value of --title, if one was given. */
  title: z.string().optional(),
  started: z.iso.datetime({ offset: true }),
  complete: z.boolean(),
  machine: z.object({
    system: z.string(),
    cpu: z.string(),
    cores: positive,
    pipeBytes: amount.nullable(),
  }),
  /** These are shares of all CPU time: what was in use before the run, and what a hypervisor took. */
  load: z.object({ before: amount, stolen: amount }),
  software: z.array(z.object({ name: z.string(), version: z.string() })),
  settings: z.record(z.string(), z.union([z.string(), amount])),
  notes: z.array(z.string()),
  baseline: z.string().nullable(),
});

export const results = header.extend({ cases: z.array(caseWith({}, sample)) });

/** @typedef {z.infer<typeof throughput>} Throughput */
/** @template [C=Case] @typedef {z.infer<typeof header> & { cases: C[] }} Results */
/**
 * The findings are the part of the results that a command supplies. The rest is added for it.
 * @template [C=Case]
 * @typedef {Pick<Results<C>, "cases" | "settings" | "notes"> & Partial<Pick<Results, "software" | "baseline" | "load">>} Findings
 */
