// The colours of the series in a chart. Each runtime keeps its colour in every report.

/** These are mid-tones that colour-blind readers can tell apart, on white and on black. */
const [BLUE, ORANGE, GREEN, PINK, RED, VIOLET] = /** @type {const} */ ([
  "#3b8fd4",
  "#e69f00",
  "#1aa67d",
  "#cc79a7",
  "#d55e00",
  "#8f7ee0",
]);
const GREY = "#8a9099";

/** Other programs have the series "". */
const FIXED = new Map([
  ["", GREY],
  ["node", BLUE],
  ["deno", ORANGE],
  ["bun", GREEN],
]);
const SPARE = [PINK, RED, VIOLET, BLUE, ORANGE, GREEN];

/** @param {string} name @param {string[]} series All the series in the chart. */
export function colourOf(name, series) {
  const others = [...new Set(series)].filter((one) => !FIXED.has(one));
  return FIXED.get(name) ?? SPARE[others.indexOf(name) % SPARE.length] ?? GREY;
}

/** These are the ANSI codes of the nearest colours that every terminal has. */
const ANSI = new Map([
  ["", 39],
  ["node", 34],
  ["deno", 33],
  ["bun", 32],
]);
const MAGENTA = 35;

/** @param {string} name */
export const terminalColourOf = (name) => ANSI.get(name) ?? MAGENTA;
