/**
 * Returns an item that must be there. A missing item is a bug, so this throws before it becomes NaN.
 * @template T
 * @param {{ length: number, at(index: number): T | undefined }} items
 * @param {number} index A negative index counts from the end.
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
 * @returns {[string, T[]][]} The groups, in the order in which their keys first appear.
 */
export const groupBy = (items, keyOf) =>
  [...new Set(items.map(keyOf))].map((key) => [key, items.filter((item) => keyOf(item) === key)]);
