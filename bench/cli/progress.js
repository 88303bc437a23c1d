import { cleanText, fit } from "../base/text.js";

/** @import { Step } from "../measure/rounds.js" */

const BAR = 20;
/** Without a terminal, progress is printed as one line for each tenth of the run. */
const PLAIN_STEPS = 10;

/** @param {number} seconds */
const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

/** Shows progress on stderr: a bar on a terminal, plain lines otherwise. */
export function startProgress() {
  const { stderr } = process;
  const live = stderr.isTTY && process.env.TERM !== "dumb";
  let shown = -1;
  return {
    /** @param {Step} step */
    show({ done, left, secondsLeft, doing }) {
      const share = done / (done + left);
      const status = `${done}/${done + left}${secondsLeft === undefined ? "" : `, ${clock(Math.round(secondsLeft))} left`}`;
      if (live) {
        const bar = "█".repeat(Math.round(share * BAR)).padEnd(BAR, "░");
        stderr.write(
          `\r${fit(cleanText(`${bar} ${status}  ${doing}`), (stderr.columns || 80) - 1)}\x1b[K`,
        );
      } else if (Math.floor(share * PLAIN_STEPS) > shown) {
        shown = Math.floor(share * PLAIN_STEPS);
        stderr.write(`Measuring: ${status}\n`);
      }
    },
    end() {
      if (live) stderr.write("\r\x1b[K");
    },
  };
}
