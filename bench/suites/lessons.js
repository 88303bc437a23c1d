// This file finds the lessons, for the ladder, for --watch and for the grades of the exercises.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { encodingOf } from "../base/encoding.js";
import { BadInput } from "../base/errors.js";
import { Child, withTimeout } from "../process/child.js";
import { ROOT, scriptCommand } from "../process/commands.js";

/** @import { Runtime } from "../process/commands.js" */

/** Deno gets this many seconds to download the small package that a lesson imports. */
const RESOLVE_SECONDS = 10;

/**
 * @typedef {object} Lesson
 * @property {string} name The file's name without its extension.
 * @property {string} path
 * @property {string | undefined} kind The only runtime that can run it, from its "Runs on:" line.
 * @property {string | undefined} needs The package that it imports.
 * @property {string} source Its code.
 * @property {boolean} eatsMemory True for a lesson that needs lessons/guard.js to stop it.
 * @property {boolean} endless True if it prints `y` for ever, as the lessons of the ladder do.
 * @property {boolean} isLesson False for a user's own program.
 */

/** @param {string} path An absolute path. @returns {Lesson} */
function describeProgram(path) {
  const bytes = readFileSync(path);
  const source = new TextDecoder(encodingOf(bytes)).decode(bytes);
  const isLesson = dirname(path) === join(ROOT, "lessons");
  return {
    name: basename(path, extname(path)),
    path,
    source,
    kind: /^\/\/ Runs on: (\w+)/m.exec(source)?.[1],
    needs: isLesson ? / from "(@[^"]+)"/.exec(source)?.[1] : undefined,
    eatsMemory: isLesson && source.includes('from "./guard.js"'),
    endless: isLesson && !/^\/\/ (Fault|Cure):/m.test(source),
    isLesson,
  };
}

export const findLessons = () =>
  readdirSync(join(ROOT, "lessons"))
    .filter((file) => /^\d+-.*\.[jt]s$/.test(file))
    .sort()
    .map((file) => describeProgram(join(ROOT, "lessons", file)));

/** A lesson's name may give its answer away, so it is shown by its number. @param {string} name */
export const titleOf = (name) =>
  findLessons().some((lesson) => lesson.name === name.split(" ")[0])
    ? name.replace(/^0?(\d+)\S*/, "Lesson $1")
    : name;

/** @param {string} wanted The value of --watch: a lesson's number or name, or any file. */
export function findProgram(wanted) {
  if (statSync(wanted, { throwIfNoEntry: false })?.isFile())
    return describeProgram(resolve(wanted));
  const lessons = findLessons();
  const word = basename(wanted).replace(/\.[jt]s$/, "");
  const lesson = lessons.find(
    ({ name }) =>
      name === word || name.slice(3) === word || Number.parseInt(name, 10) === Number(word),
  );
  if (lesson) return lesson;
  throw new BadInput(
    `--watch: there is no lesson '${wanted}', and no such file. Choose from: ${lessons.map(({ name }) => name).join(", ")}`,
  );
}

/** @param {Runtime} runtime @param {Lesson} lesson */
async function whyNotFetched(runtime, { path, needs }) {
  const fetcher = new Child([runtime.path, "cache", "--no-config", importMap(), path]);
  await withTimeout(fetcher.exited, RESOLVE_SECONDS, "").catch(() => fetcher.stop());
  return fetcher.ended?.status === 0 ? undefined : `${needs} could not be fetched from JSR`;
}

const importMap = () => `--import-map=${join(ROOT, "deno.json")}`;

/**
 * Returns the command that runs a lesson, and the reason if it cannot be run.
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
    missing: runtime.missing ?? (lesson.needs && (await whyNotFetched(runtime, lesson))),
  };
}
