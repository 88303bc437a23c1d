import { shellLine } from "../../bench/base/shell.js";
import { NODE26 } from "./project.js";

/**
 * Returns a shell command that takes this many MiB and no more, holds them for a minute, and ends.
 * So it is harmless even if the cap that should stop it does not work.
 */
export function hog(MiB) {
  const code = `globalThis.held = Buffer.alloc(${MiB} * 2 ** 20, 1); setTimeout(() => {}, 60_000);`;
  return shellLine([NODE26, "-e", code]);
}
