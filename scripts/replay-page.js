// Draws docs/replay.html from its saved run. `npm run figures` calls this.
import { drawPage } from "../bench/suites/backpressure/page/page.js";
import { codeOf, linesOf, sceneOf } from "../bench/suites/backpressure/page/scene.js";
import { isProbed } from "../bench/suites/backpressure/present.js";
import { findProgram } from "../bench/suites/lessons.js";
import { SCENES } from "./replay-scenes.js";

/** @import { Results } from "../bench/results/schema.js" */

/** @param {string} source @param {RegExp[]} omits @returns {string} The code, with "…" for each gap. */
const excerpt = (source, omits) =>
  omits.reduce((text, part) => text.replace(part, "…\n"), source).replace(/\n+…\n[…\n]*/g, "\n…\n");

/** @param {Results} run */
export function drawCoursePage(run) {
  const scenes = SCENES.map(({ lesson, args = [], only, marks = [], omits = [], ...words }) => {
    const group = [findProgram(lesson).name, ...args].join(" ");
    const cases = run.cases
      .filter(isProbed)
      .filter((result) => result.group === group && (only?.includes(result.runtime) ?? true));
    const source = codeOf(cases[0]);
    if (!source) throw new Error(`the saved run has no '${group}': run scripts/record-replay.js`);
    const code = linesOf(excerpt(source, omits)).map(({ text }) => ({
      text,
      isMarked: marks.some((mark) => text.includes(mark)),
    }));
    return { ...sceneOf(cases, words.endsOnStall), ...words, code };
  });
  return drawPage("Watch the pipe", run, scenes);
}
