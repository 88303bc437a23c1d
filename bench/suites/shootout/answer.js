// Decides which questions the shootout answers, both above the scoreboard and below each full table.
// The text and the picture have the same answer.
import { groupBy } from "../../base/lists.js";
import { marginsOf, standingOf } from "../../report/claims.js";
import { labelOf } from "../../report/frame.js";
import { listed } from "../../report/names.js";
import { fastestFirst, scaleFor } from "../../report/ranking.js";
import { say, sayWinners, sentencesOf } from "../../report/sentences.js";
import { isControl } from "./cases.js";
import { methodOf, rowNameOf, runtimesIn } from "./methods.js";
import { easyRivalWarning } from "./old-gnu.js";
import { waitsForReader } from "./panels.js";
import { fastestEngineIn } from "./scoreboard.js";

/** @import { Entry } from "../../report/ranking.js" */
/** @import { Statement, Wording } from "../../report/sentences.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Panel } from "./panels.js" */
/** @import { Contest, Scoreboard } from "./scoreboard.js" */

/** @param {Entry[]} entries @returns Those of the programs that the ports must beat. */
export const rivalsIn = (entries) =>
  fastestFirst(entries.filter(({ case: result }) => !result.runtime && !isControl(result)));

/** @param {Contest} row */
const wordingOf = ({ context = "", scale, measure }) => ({
  context,
  show: scale.show,
  isTime: measure.isTime,
});

/**
 * Sets the ports against the fastest rival. If no port was timed, it ranks the rivals.
 * @param {Entry[]} ports
 * @param {Entry[]} rivals
 * @param {Omit<Wording, "nameOf">} wording
 * @param {Results} run
 */
function againstRivals(ports, rivals, wording, run) {
  const timed = ports.filter(({ rate }) => rate);
  /** @param {Entry[]} named */
  function nameOf(named) {
    if (named[0]?.case.runtime)
      return named.length > 1 && named.length === ports.length
        ? "each runtime"
        : runtimesIn(run)(named);
    const names = listed(named.map((entry) => labelOf(run, entry.case.name)));
    return timed.length > 0 && rivals.length > 1 ? `the fastest rival (${names})` : names;
  }
  if (timed.length === 0) return say(standingOf(rivals), { ...wording, context: "", nameOf });
  return say(
    marginsOf(timed, () => rivals.slice(0, 1)),
    { ...wording, nameOf },
  );
}

/**
 * Says which stream API is fastest. If several share the front, it says which they beat. That
 * margin differs too much between machines to be given as a figure.
 * @param {Contest} row
 * @param {Results} run
 */
function amongApis(row, run) {
  const { runtimes, standing } = row;
  if (!standing) return [];
  const front = /** @type {Entry[]} */ (standing.subjects);
  const behind = runtimes.filter((entry) => !front.includes(entry));
  const [margin, ...doubts] = front.length > 1 ? marginsOf(front, () => behind) : [];
  const isClear = margin?.kind === "margin" && doubts.length === 0;
  return say([isClear ? { ...margin, atLeast: 1 } : standing], {
    ...wordingOf(row),
    context: "",
    nameOf: (named) => listed(named.map((entry) => rowNameOf(entry.case, run))),
    field: "stream API",
  });
}

/** @param {Scoreboard} board @param {Results} run @returns The answer, and the claims behind it. */
export function answerOf({ contests, main }, run) {
  const apis = contests.flatMap((row) => (row.id === "native" ? amongApis(row, run) : []));
  const rivals = rivalsIn(main?.others ?? []);
  const bulk = main ? againstRivals(main.runtimes, rivals, wordingOf(main), run) : [];
  const standings = contests.flatMap(({ id, topic, standing, scale }) =>
    say(standing && id !== "native" ? [standing] : [], {
      context: `At ${topic}`,
      nameOf: runtimesIn(run),
      show: scale.show,
      field: "runtime",
      ...(id === "memory" && { best: "smallest" }),
    }).map((statement) => ({ ...statement, topic })),
  );
  return {
    answer: [
      ...sentencesOf([...apis, ...bulk]),
      ...(main?.id === "bulk" ? easyRivalWarning(run, rivals) : []),
      ...sayWinners(standings, runtimesIn(run)),
    ],
    statements: [...apis, ...bulk, ...standings],
  };
}

/**
 * Sets the ports against the fastest rival, and then ranks the runtimes within each method.
 * @param {Panel} panel
 * @param {Results} run
 * @returns {Statement[]}
 */
export function answerFor({ title, entries, measure }, run) {
  const figures = { show: scaleFor(entries, measure).show, isTime: measure.isTime };
  /** @param {Entry[]} own They all use one method. */
  const wordingFor = ([one]) => ({
    ...figures,
    context: `${title} with ${one && methodOf(one.case)?.noun}`,
  });
  const ports = fastestEngineIn(entries);
  const methods = groupBy(entries, (entry) => entry.case.group).filter(([, own]) =>
    own.some((entry) => methodOf(entry.case) && entry.samples.length > 1),
  );
  return [
    ...againstRivals(ports, rivalsIn(entries), wordingFor(ports), run),
    ...methods.flatMap(([, own]) =>
      say(standingOf(own, waitsForReader), {
        ...wordingFor(own),
        nameOf: runtimesIn(run),
        field: "runtime",
      }),
    ),
  ];
}
