// This file puts a grade into words. The last line is for scripts as well as for students.
import { relative } from "node:path";
import { code, heading, paragraph } from "../../report/document.js";
import { findLessons } from "../lessons.js";
import { facesNonBlockingPipe } from "./grade.js";

/** @import { Kind } from "../../process/commands.js" */
/** @import { Document } from "../../report/document.js" */
/** @import { Exercise } from "./exercises.js" */
/** @import { Problem } from "./grade.js" */

/** @typedef {{ kind: Kind, problems: Problem[] }} Grade The result on one runtime. */

/** @param {number[]} numbers */
const pathsOf = (numbers) =>
  findLessons()
    .filter(({ name }) => numbers.includes(Number.parseInt(name, 10)))
    .map(({ path }) => relative(".", path));

/** @param {Exercise} exercise @param {Grade} grade */
function describe(exercise, { kind, problems }) {
  if (problems.length === 0) {
    const except = facesNonBlockingPipe(exercise, kind)
      ? ""
      : " The experiment with a non-blocking pipe (lesson 16) was not counted.";
    return [
      heading(`On ${kind}: right`),
      paragraph(`The program passed with readers that are late and readers that leave.${except}`),
    ];
  }
  const hint = exercise.hints?.[kind];
  const blocks = problems.flatMap(({ name, saw, lessons, reproduce }) => [
    heading(`On ${kind}: ${name}`),
    paragraph(saw),
    ...(reproduce ? [code(`To see it: ${reproduce}`)] : []),
    ...(lessons.length > 0 ? [code(`Read: ${pathsOf(lessons).join(" and ")}`)] : []),
  ]);
  return hint ? [...blocks, heading("A hint"), paragraph(hint)] : blocks;
}

/** @param {Exercise} exercise @param {Grade[]} grades */
function conclude({ onEveryRuntime }, grades) {
  const wrong = grades.flatMap(({ kind, problems }) =>
    problems.map(({ name }) => (grades.length > 1 ? `${name} on ${kind}` : name)),
  );
  if (wrong.length > 0) return [code(`not solved: ${wrong.join(", ")}`)];
  if (!onEveryRuntime || grades.length > 1) return [code("solved")];
  return [
    paragraph(
      "This exercise must be right on all three runtimes. Leave out --on to grade them all.",
    ),
    code(`right on ${grades[0]?.kind}`),
  ];
}

/** @param {Exercise} exercise @param {string} file @param {Grade[]} grades @returns {Document} */
export const present = (exercise, file, grades) => ({
  title: `Exercise ${Number.parseInt(exercise.file, 10)}: ${file}`,
  records: [],
  blocks: [...grades.flatMap((grade) => describe(exercise, grade)), ...conclude(exercise, grades)],
});
