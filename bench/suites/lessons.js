// Finds the lessons, for the ladder and for --watch.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { Child, withTimeout } from "../process/child.js";
import { ROOT, scriptCommand } from "../process/commands.js";

/** @import { Runtime } from "../process/commands.js" */

/** Long enough to download a small package. */
const RESOLVE_SECONDS = 10;

/**
 * @typedef {object} Lesson
 * @property {string} name Its file name, less the extension.
 * @property {string} path
 * @property {string | undefined} kind The one runtime that its "Runs on:" line names.
 * @property {string | undefined} needs The package that it imports.
 * @property {boolean} eatsMemory
 * @property {boolean} endless It prints `y` for ever, as the lessons of the ladder do.
 * @property {boolean} isLesson
 */

/** @param {string} path Absolute. @returns {Lesson} */
export function describeProgram(path) {
  const source = readFileSync(path, "utf8");
  const isLesson = dirname(path) === join(ROOT, "lessons");
  return {
    name: basename(path, extname(path)),
    path,
    kind: /^\/\/ Runs on: (\w+)/m.exec(source)?.[1],
    needs: isLesson ? / from "(@[^"]+)"/.exec(source)?.[1] : undefined,
    eatsMemory: source.includes("// WARNING: eats memory"),
    endless: isLesson && !/^\/\/ (Fault|Cure):/m.test(source),
    isLesson,
  };
}

export const findLessons = () =>
  readdirSync(join(ROOT, "lessons"))
    .filter((file) => /^\d+-.*\.[jt]s$/.test(file))
    .sort()
    .map((file) => describeProgram(join(ROOT, "lessons", file)));

/** @param {Runtime} runtime @param {Lesson} lesson */
async function unresolved(runtime, { path, needs }) {
  const fetcher = new Child([runtime.path, "cache", "--no-config", importMap(), path]);
  await withTimeout(fetcher.exited, RESOLVE_SECONDS, "").catch(() => fetcher.stop());
  return fetcher.ended?.status === 0 ? undefined : `${needs} could not be fetched from JSR`;
}

const importMap = () => `--import-map=${join(ROOT, "deno.json")}`;

/**
 * @param {Lesson} lesson
 * @param {Runtime} runtime
 * @param {Parameters<typeof scriptCommand>[2]} [how]
 */
export async function prepareLesson(lesson, runtime, how) {
  return {
    argv: scriptCommand(runtime, lesson.path, {
      ...how,
      asAuthor: !lesson.isLesson,
      flags: lesson.needs ? [importMap()] : [],
    }),
    missing: runtime.missing ?? (lesson.needs && (await unresolved(runtime, lesson))),
  };
}
