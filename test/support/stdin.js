import { readFileSync } from "node:fs";
import { join } from "node:path";
import { LIBRARY, program } from "./library.js";
import { ROOT } from "./project.js";

export const STDIN = new URL("../../shared/stdout/stdin.js", import.meta.url).href;

/** Saves a program that has `stdin`, `openInput`, `stdout` and `stderr` imported. */
export const reader = (code) =>
  program(
    code,
    `import { openInput, stdin } from "${STDIN}"; import { stderr, stdout } from "${LIBRARY}";`,
  );

/** Saves the whole program in docs/stdin.md that contains this text. */
export function example(text) {
  const page = readFileSync(join(ROOT, "docs/stdin.md"), "utf8");
  const [, code] = [...page.matchAll(/^```mjs\n(.*?)^```/gms)].find(([all]) => all.includes(text));
  return program(
    code.replace("yes-ports-stdout/stdin", STDIN).replace('"yes-ports-stdout"', `"${LIBRARY}"`),
    "",
  );
}

/**
 * Plays the other side of a dialogue. Each step waits until the program has printed its text, and
 * then calls its action, so a program that holds its output back never gets its answer.
 */
export function converse(output, steps) {
  const left = [...steps];
  let printed = "";
  output.on("data", (chunk) => {
    printed += chunk;
    while (left.length > 0 && printed.includes(left[0][0])) left.shift()[1]();
  });
}
