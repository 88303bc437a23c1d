// The plans that time an endless writer share these functions.
import { BadInput } from "../base/errors.js";
import { WARM_UP } from "../process/limits.js";

/** @import { Values } from "../base/options.js" */
/** @import { Executor } from "../measure/executor.js" */
/** @import { Pin, Reader } from "../measure/readers.js" */
/** @import { STREAMING } from "./common-options.js" */

/** @param {{ duration: number, pin: Pin | undefined }} setting */
export const settingsOf = ({ duration, pin }) => ({
  "seconds a sample": duration,
  "seconds of warm-up": WARM_UP,
  pinning: pin ? `writer on CPU ${pin.writer}, reader on CPU ${pin.reader}` : "none",
});

/**
 * Finds the reader for a benchmark that takes only one.
 * @param {Values<typeof STREAMING>} options
 * @param {Executor} executor
 */
export async function findReader({ reader: names = ["pv"], pin }, { findReaders }) {
  if (new Set(names).size > 1) throw new BadInput("--reader: only the shootout takes several");
  const { readers, ...about } = await findReaders(names, pin);
  return { reader: /** @type {Reader} */ (readers[0]), ...about };
}

/** @param {number} duration @returns {number} About how long a sample takes, with its start. */
export const streamSeconds = (duration) => duration + WARM_UP + 0.1;
