import { createInterface } from "node:readline";
import { Child, within } from "../run/processes.js";

/** Seconds for one answer: a large uncached batch on a slow disk is the limit. */
const PATIENCE = 300;

/**
 * Starts a program that answers in lines of JSON.
 * @param {string[]} argv
 */
export function converse(argv) {
  const child = new Child(argv, { stdin: "pipe", stdout: "pipe" });
  const input = /** @type {import("node:stream").Readable} */ (child.process.stdout);
  const lines = createInterface({ input })[Symbol.asyncIterator]();
  return {
    child,
    /** @returns {Promise<any>} */
    async hear() {
      const { value } = await within(lines.next(), PATIENCE, `hung for ${PATIENCE} s`);
      if (value === undefined) {
        await child.exited;
        throw new Error(child.fate);
      }
      const message = JSON.parse(value);
      if (message.error) throw new Error(message.error);
      return message;
    },
  };
}
