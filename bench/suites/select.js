import { BadInput } from "../base/errors.js";

/**
 * Applies --only.
 * @template T
 * @param {T[]} items
 * @param {string[] | undefined} only
 * @param {(item: T) => string} nameOf
 * @param {string[]} [shared] Words that every item has, and that count only if no name matches.
 */
export function select(items, only, nameOf, shared = []) {
  if (!only) return items;
  /** @param {string} name @param {string} text */
  const holds = (name, text) =>
    text
      .toLowerCase()
      .split(/\s+/)
      .every((word) => name.toLowerCase().includes(word));
  /**
   * @type {((item: T, text: string) => boolean)[]} The strictest rule that matches any item is the
   *   one used.
   */
  const rules = [
    (item, text) => `=${nameOf(item)}` === text,
    (item, text) => holds(nameOf(item), text),
    (item, text) => holds([nameOf(item), ...shared].join(" "), text),
  ];
  /** @param {T} item @param {string} text */
  const matches = (item, text) =>
    rules.find((rule) => items.some((candidate) => rule(candidate, text)))?.(item, text) ?? false;
  const unmatched = only.find((text) => !items.some((item) => matches(item, text)));
  if (unmatched) {
    const names = [...new Set(items.map(nameOf))];
    const more = names.length > 14 ? ", ..." : "";
    throw new BadInput(
      `--only: nothing matches '${unmatched}' among: ${names.slice(0, 14).join(", ")}${more}`,
    );
  }
  return items.filter((item) => only.some((text) => matches(item, text)));
}

/**
 * Applies --baseline and --only to a shootout, planned or saved. The baseline is always kept.
 * @template {{ name: string }} T
 * @template {string | null} Usual
 * @param {T[]} all
 * @param {{ baseline?: string, only?: string[], add?: { name: string }[] }} options
 * @param {Usual} usual The baseline without --baseline.
 * @returns {{ baseline: string | Usual, kept: T[], notices: string[] }}
 */
export function selectContenders(all, { baseline: asked, only, add = [] }, usual) {
  if (asked !== undefined && !all.some(({ name }) => name === asked)) {
    throw new BadInput(`--baseline: no contender is named '${asked}'`);
  }
  const baseline = asked === undefined ? usual : asked;
  const chosen = select(all, only, ({ name }) => name);
  const kept = all.filter((candidate) => candidate.name === baseline || chosen.includes(candidate));
  const dropped = add.filter(({ name }) => !kept.some((candidate) => candidate.name === name));
  return {
    baseline,
    kept,
    notices: dropped.map(({ name }) => `${name} was given with --add, but --only leaves it out.`),
  };
}
