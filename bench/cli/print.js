import { onBrokenPipe, stdout } from "../../shared/stdout/index.js";
import { causeOf } from "../base/errors.js";

/** @param {string | Uint8Array} text @returns {boolean} False if it could not be written. */
export function print(text) {
  // A reader that leaves early, as `head` does, must not cost the results files or change the status.
  onBrokenPipe(() => {});
  try {
    stdout.write(text);
    stdout.flush();
    return true;
  } catch (error) {
    console.error(`compare: cannot write to stdout: ${causeOf(error)}`);
    return false;
  }
}
