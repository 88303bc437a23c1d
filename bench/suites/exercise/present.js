import { relative } from "node:path";
import { code, heading, paragraph } from "../../report/document.js";
import { findLessons } from "../lessons.js";

/** @import { Document } from "../../report/document.js" */
/** @import { Problem } from "./grade.js" */

/** @param {number[]} numbers */
const pathsOf = (numbers) =>
  findLessons()
    .filter(({ name }) => numbers.includes(Number.parseInt(name, 10)))
    .map(({ path }) => relative(".", path));

/** @param {Problem} problem */
const describe = ({ name, saw, lessons, reproduce }) => [
  heading(name),
  paragraph(saw),
  ...(reproduce ? [code(`To see it: ${reproduce}`)] : []),
  ...(lessons.length > 0 ? [code(`Read: ${pathsOf(lessons).join(" and ")}`)] : []),
];

/** @param {string} number @param {string} file @param {Problem[]} problems @returns {Document} */
export const present = (number, file, problems) => ({
  title: `Exercise ${number}: ${file}`,
  records: [],
  blocks:
    problems.length > 0
      ? [
          ...problems.flatMap(describe),
          code(`not solved: ${problems.map(({ name }) => name).join(", ")}`),
        ]
      : [
          paragraph("Its bytes and its status are right, and check finds no fault."),
          code("solved"),
        ],
});
