// This file describes the cases that `backpressure` saves in a results file.
import { z } from "zod";
import { checked, isCheck } from "../../check/index.js";
import { amount, caseWith, sampleWith } from "../../results/schema.js";
import { DESTINATIONS } from "./present.js";
import { VERDICTS } from "./verdicts.js";

/** @import { Case } from "../../measure/case.js" */

/** docs/backpressure.md says how each figure is measured. Amounts are in seconds and bytes. */
const frame = z.object({
  time: amount,
  reader: z.enum(["read", "stall", "close"]),
  /** The program counts these three itself: all that it has written, the size of a write that has
   * not returned, and the turns of its event loop. */
  offered: amount,
  inCall: amount,
  turns: amount,
  /** The kernel gives these. */
  pipe: amount,
  capacity: amount,
  isFull: z.boolean(),
  delivered: amount,
  memory: amount,
  cpu: amount,
  isOnCpu: z.boolean(),
  hasEnded: z.boolean(),
  /** The program was being run in short bursts. */
  isSlowed: z.boolean(),
});

const replay = z.object({
  frames: z.array(frame),
  /** This is missing if the program was still running. */
  ending: z
    .object({
      time: amount,
      status: z.int().nullable(),
      signal: z.string().nullable(),
      /** Something that the program had started still had the pipe open. */
      heldOpen: z.boolean(),
      capped: z.boolean(),
      crash: z.string().optional(),
      /** A program that failed without a crash gave this reason on stderr. */
      said: z.string().optional(),
    })
    .optional(),
});

const schema = caseWith(
  {
    destination: z.enum(DESTINATIONS),
    experiment: z.enum(["stall", "leave", "exit"]),
    kind: z.enum(["node", "deno", "bun"]),
    /** Only --watch saves the program's code. */
    source: z.string().optional(),
  },
  sampleWith({
    verdict: z.enum(VERDICTS),
    /** The detail is text for people to read. No code depends on its wording. */
    detail: z.string(),
    /** Only --watch saves a replay. */
    replay: replay.optional(),
  }),
);

/** @typedef {z.infer<typeof schema>} Probed */
/** @typedef {z.infer<typeof replay>} Replay */

/** @param {Case} result */
export const schemaOf = (result) => (isCheck(result) ? checked : schema);
