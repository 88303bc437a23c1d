// The results file: the one place where measuring and reporting meet. docs/results.md has the format.
import { readFileSync } from "node:fs";
import { z } from "zod";
import { BadInput, causeOf, messageOf } from "./errors.js";
import { cleanText } from "./text.js";

const FORMAT = "yes-ports-results";
/** A change that old files do not fit needs a new version here, and a migration in loadResults. */
const VERSION = 1;

const amount = z.number().nonnegative();
const positive = z.number().positive();
const round = z.int().nonnegative();

const throughput = z.looseObject({
  round,
  bytes: positive,
  seconds: positive,
  /** The rest is null where /proc or FFI is missing. */
  writerCpu: amount.nullable(),
  readerCpu: amount.nullable(),
  readerWaits: amount.nullable(),
  peakBytes: amount.nullable(),
  pipeBytes: amount.nullable(),
});
const startUp = z.looseObject({ round, firstByteMs: amount });
const probe = z.looseObject({
  round,
  verdict: z.string(),
  detail: z.string(),
  /** [seconds, bytes offered, bytes delivered, bytes of memory] */
  timeline: z.array(z.tuple([amount, amount, amount, amount])).optional(),
  stalled: z.tuple([amount, amount]).optional(),
});
const batch = z.looseObject({
  round,
  reads: positive,
  seconds: positive,
  cpuSeconds: amount,
  stallMs: amount,
  diskBytes: amount.nullable(),
});
const requests = z.looseObject({
  round,
  order: z.array(z.string()),
  latencyMs: z.tuple([amount, amount]),
});

const label = z.looseObject({
  name: z.string(),
  group: z.string(),
  /** What it ran under: a reader, a destination or a workload. */
  condition: z.string(),
  runtime: z.string(),
  command: z.string(),
  /** Facts that a report needs and that only one benchmark has. */
  facts: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
  state: z.enum(["ok", "skipped", "stopped", "failed"]),
  reason: z.string(),
});

const header = z.looseObject({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  args: z.array(z.string()),
  started: z.iso.datetime({ offset: true }),
  complete: z.boolean(),
  machine: z.looseObject({
    system: z.string(),
    cpu: z.string(),
    cores: positive,
    pipeBytes: amount.nullable(),
  }),
  /** Shares of all CPU time: busy just before the run, and taken by a hypervisor during it. */
  load: z.looseObject({ before: amount, stolen: amount }),
  software: z.array(z.looseObject({ name: z.string(), version: z.string() })),
  settings: z.record(z.string(), z.union([z.string(), z.number()])),
  notes: z.array(z.string()),
  baseline: z.string().nullable(),
});

/**
 * @template {string} Name
 * @template {z.ZodType} Sample
 * @param {Name} name
 * @param {Sample} sample
 */
const benchmark = (name, sample) =>
  header.extend({
    benchmark: z.literal(name),
    cases: z.array(label.extend({ samples: z.array(sample) })),
  });

const schema = z.discriminatedUnion("benchmark", [
  benchmark("shootout", z.union([throughput, startUp])),
  benchmark("sizes", throughput),
  benchmark("ladder", throughput),
  benchmark("backpressure", probe),
  benchmark("reads", z.union([batch, requests])),
]);

/** @typedef {z.infer<typeof schema>} Results */
/** @typedef {Results["benchmark"]} BenchmarkName */
/** @typedef {z.infer<typeof throughput>} Throughput */
/** @typedef {z.infer<typeof startUp>} StartUp */
/** @typedef {z.infer<typeof probe>} Probe */
/** @typedef {z.infer<typeof batch>} Batch */
/** @typedef {z.infer<typeof requests>} Requests */
/** @template [Sample=unknown] @typedef {z.infer<typeof label> & { samples: Sample[] }} Case */
/** @template [Sample=unknown] @typedef {z.infer<typeof header> & { cases: Case<Sample>[] }} Run */

/**
 * @param {BenchmarkName} name
 * @param {string[]} args
 * @param {Results["machine"]} machine
 * @param {import("./run/rounds.js").Plan} plan Its cases fill up as the run goes on.
 */
export function newResults(name, args, machine, plan) {
  return /** @type {Results} */ ({
    format: FORMAT,
    version: VERSION,
    benchmark: name,
    args,
    started: new Date().toISOString(),
    complete: false,
    machine,
    load: { before: 0, stolen: 0 },
    software: plan.software,
    settings: { rounds: plan.rounds, ...plan.settings },
    notes: plan.notes ?? [],
    baseline: plan.baseline ?? null,
    cases: plan.trials.map((trial) => trial.case),
  });
}

/**
 * Editors and Windows shells add a byte-order mark, or save as UTF-16.
 * @param {Buffer} bytes
 */
function decode(bytes) {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  return new TextDecoder(encoding, { fatal: true }).decode(bytes);
}

/**
 * Of the shapes that a sample may have, the nearest says most.
 * @param {z.core.$ZodIssue} issue
 * @returns {string}
 */
function explain(issue) {
  const nearest =
    issue.code === "invalid_union" && issue.errors.toSorted((a, b) => a.length - b.length)[0]?.[0];
  if (nearest) return explain({ ...nearest, path: [...issue.path, ...nearest.path] });
  return `${z.core.toDotPath(issue.path)}: ${issue.message}`;
}

/** @param {string} path @returns {Results} */
export function loadResults(path) {
  let bytes;
  let data;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw new BadInput(`cannot read ${path}: ${causeOf(error)}`);
  }
  if (bytes.length === 0) throw new BadInput(`${path} is empty`);
  try {
    data = JSON.parse(decode(bytes));
  } catch (error) {
    throw new BadInput(`${path} is not JSON, or is cut short: ${cleanText(messageOf(error))}`);
  }
  if (data?.format !== FORMAT) throw new BadInput(`${path} is not a results file from --json`);
  if (data.version > VERSION) {
    throw new BadInput(
      `${path} has format version ${data.version}; this release reads up to ${VERSION}`,
    );
  }
  const { error } = schema.safeParse(data);
  if (error?.issues[0]) throw new BadInput(`${path} is damaged at ${explain(error.issues[0])}`);
  return data;
}
