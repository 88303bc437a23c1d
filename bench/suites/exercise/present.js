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
      : ` On ${kind}, this exercise is not graded on a non-blocking pipe.`;
    return [
      heading(`On ${kind}: right`),
      paragraph(`The output and the status were right with every reader that counts.${except}`),
    ];
  }
  return problems.flatMap(({ name, saw, lessons, reproduce }) => [
    heading(`On ${kind}: ${name}`),
    paragraph(saw),
    ...(reproduce ? [code(`To see it: ${reproduce}`)] : []),
    ...(lessons.length > 0 ? [code(`Read: ${pathsOf(lessons).join(" and ")}`)] : []),
  ]);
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
