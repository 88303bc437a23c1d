export const exercise = {
  summary: "grade an exercise of the course: exercise N [FILE]",
  operands: { usage: "N [FILE]", least: 1, most: 2, missing: "an exercise's number" },
  statuses: "0 if it is solved; 1 if it is not; 2 for bad input",
  options: {},
};
