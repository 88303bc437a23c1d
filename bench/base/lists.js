/**
 * An item that must be there. A missing one is a bug, and must not go on as NaN.
 * @template T
 * @param {{ length: number, at(index: number): T | undefined }} items
 * @param {number} index From the end, if negative.
 * @returns {T}
 */
export function itemAt(items, index) {
  const item = items.at(index);
  if (item === undefined) throw new RangeError(`no item ${index} among ${items.length}`);
  return item;
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} keyOf
 * @returns {[string, T[]][]} In order of first appearance.
 */
export const groupBy = (items, keyOf) =>
  [...new Set(items.map(keyOf))].map((key) => [key, items.filter((item) => keyOf(item) === key)]);
