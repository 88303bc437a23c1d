// Defines the content of each test file. The planner writes it, and the workers check it.

/** @param {number} index Of the file. @param {number} offset */
export const byteAt = (index, offset) =>
  (offset * 31 + (offset >> 8) + (index >> (8 * (offset & 1)))) & 0xff;

/** @param {number} index @param {number} size */
export const contentOf = (index, size) =>
  new Uint8Array(size).map((_, offset) => byteAt(index, offset));
