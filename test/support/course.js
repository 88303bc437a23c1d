// These functions read the answers from the pages of the course, so that tests can check them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./project.js";

export const STUDENTS_PAGE = "docs/course.md";
export const TEACHERS_PAGE = "docs/teaching.md";

export const textOf = (page) => readFileSync(join(ROOT, page), "utf8");

/** Returns the filled cells of the table whose headings are `corner`, Node, Deno and Bun. */
export function tableIn(page, corner) {
  const table = new RegExp(`^\\| ${corner} \\| Node \\| Deno \\| Bun \\|\n.*\n((?:\\|.*\n)+)`, "m");
  const lines = table.exec(textOf(page))[1].trimEnd().split("\n");
  return lines.flatMap((line) => {
    const [row, ...answers] = line
      .split("|")
      .slice(1, -1)
      .map((cell) => cell.trim());
    return ["node", "deno", "bun"]
      .map((runtime, i) => ({ row, runtime, answer: answers[i] }))
      .filter(({ answer }) => answer !== "-" && answer !== "");
  });
}

/** Returns each command of a page's `console` blocks, with the output that is shown under it. */
export const sessionsIn = (page) =>
  [...textOf(page).matchAll(/^\$ (.*)\n((?:[^$`].*\n)*)/gm)].map(([, command, output]) => ({
    command,
    output,
  }));
