import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./project.js";

/** The lines of a page's shell blocks, as a reader would type them. */
export const commandsIn = (page) =>
  [...readFileSync(join(ROOT, page), "utf8").matchAll(/^```sh\n(.*?)^```/gms)].flatMap(
    ([, block]) => block.trim().split("\n"),
  );
