// These are the findings of the 2017 article, which used Node 8.4, four cores and a hard disk.

/** @import { Batch } from "./schema.js" */

/**
 * Each list has the speeds of strategies A to G, as percentages of the article's best single process.
 * @type {Record<string, number[]>}
 */
const PERCENTS = {
  "cached 3300 10000": [100, 60, 15, 62, 23, 271, 67],
  "cached 3300 100": [100, 86, 16, 89, 32, 140, 50],
  "cached 6500000 100": [83, 87, 80, 87, 100, 109, 107],
  "cold 3300 1000": [74, 55, 48, 70, 100, 32, 44],
  "cold 3300 100": [85, 54, 52, 58, 100, 86, 99],
};

/** @param {Batch["facts"]} facts */
export const articlePercent = ({ cold, size, count, strategy }) =>
  PERCENTS[`${cold ? "cold" : "cached"} ${size} ${count}`]?.["ABCDEFG".indexOf(strategy)];

/** Each conclusion says that one strategy beats another, on files of one size. */
export const CONCLUSIONS = [
  {
    claim: "Small cached files: blocking wins (A over E)",
    winner: "A",
    loser: "E",
    size: 3300,
    cold: false,
  },
  {
    claim: "Large cached files: non-blocking wins (E over A)",
    winner: "E",
    loser: "A",
    size: 6_500_000,
    cold: false,
  },
  {
    claim: "Uncached files: non-blocking wins (E over A)",
    winner: "E",
    loser: "A",
    size: 3300,
    cold: true,
  },
  {
    claim: "Many small cached files: more processes win (F over A)",
    winner: "F",
    loser: "A",
    size: 3300,
    cold: false,
  },
];
