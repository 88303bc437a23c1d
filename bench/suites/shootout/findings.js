// Puts the scoreboard into at most three sentences: who wins at what, how the ports compare with the
// other programs, and what else a reader must know about GNU yes.
import { groupBy } from "../../base/lists.js";
import { marginsOf, standingOf } from "../../report/claims.js";
import { labelOf } from "../../report/frame.js";
import { listed, runtimesOf } from "../../report/names.js";
import { lowEnd } from "../../report/ratios.js";
import { ONE_ROUND, say, sentencesOf } from "../../report/sentences.js";
import { claimsAgainst } from "./answer.js";
import { easyRival, oldGnusIn } from "./old-gnu.js";
import { isInPicture } from "./scoreboard.js";

/** @import { Claim } from "../../report/claims.js" */
/** @import { Entry } from "../../report/ranking.js" */
/** @import { Results } from "../../results/schema.js" */
/** @import { Contest, Scoreboard } from "./scoreboard.js" */

/** A sentence with more clauses than this speaks only of the baseline. The table has the rest. */
const MOST_CLAUSES = 3;
/** This names all the runtimes, once the sentence has said that they draw. */
const EACH = "each";

/** @param {Claim | undefined} claim */
export const isDraw = (claim) => claim?.kind === "tie" || claim?.kind === "reader-limited";

/** @param {Contest[]} contests @param {string} wins Such as "wins at". @returns {string | undefined} */
function whoWins(contests, wins) {
  const leads = contests.flatMap(({ topic, standing }) =>
    standing?.kind === "lead" ? { topic, winner: runtimesOf(standing.subjects) } : [],
  );
  const [first, ...rest] = groupBy(leads, ({ winner }) => winner)
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([winner, own]) => ({ winner, topics: listed(own.map(({ topic }) => topic)) }));
  if (first) {
    const others = rest.map(({ winner, topics }) => `; ${winner} wins at ${topics}`);
    return `${first.winner} ${wins} ${first.topics}${others.join("")}.`;
  }
  const wereRanked = contests.some(
    ({ standing }) => isDraw(standing) || standing?.kind === "noisy",
  );
  return wereRanked ? "No runtime is clearly ahead of all the others." : undefined;
}

/** @param {Claim} claim @param {(entries: Entry[]) => string} nameOf */
function clauseOf(claim, nameOf) {
  const [subjects, rivals] = [claim.subjects, claim.rivals].map(nameOf);
  const are = claim.subjects.length > 1 && subjects !== EACH ? "are" : "is";
  if (claim.kind === "tie") return `${subjects} ${are} about as fast as ${rivals}`;
  if (claim.kind !== "margin") return `it is too close to call between ${subjects} and ${rivals}`;
  const least = lowEnd(claim.atLeast);
  return `${subjects} ${are} ${least === "1.0" ? "faster than" : `at least ${least} times as fast as`} ${rivals}`;
}

/**
 * Says how the ports compare with the other programs in one row.
 * @param {Contest} row
 * @param {Results} run
 * @returns {{ claims: Claim[], clause: string }}
 */
function againstOthers({ runtimes, others, standing }, run) {
  const ports = runtimes.filter(({ rate }) => rate);
  const timed = others.filter(({ rate }) => rate);
  const made = claimsAgainst(ports, timed).filter(({ kind }) => kind !== "one round");
  const rival = timed.find(({ isBaseline }) => isBaseline);
  const claims = made.length > MOST_CLAUSES && rival ? marginsOf(ports, () => [rival]) : made;
  const allDraw = isDraw(standing) && standing?.subjects.length === ports.length;
  const all = ["both", "all three", "all four"][ports.length - 2] ?? `all ${ports.length}`;
  const everyPort = allDraw ? EACH : `${all} runtimes`;

  /** @param {Entry[]} named */
  function nameOf(named) {
    if (!named[0]?.case.runtime) return listed(named.map((entry) => labelOf(run, entry.case.name)));
    return named.length > 1 && named.length === ports.length ? everyPort : runtimesOf(named);
  }
  const clauses = claims.map((claim) => clauseOf(claim, nameOf)).join("; ");
  const clause = [allDraw && "the runtimes draw", clauses].filter(Boolean).join(", and ");
  return { claims, clause };
}

/** @param {Scoreboard} board @returns {[string, string]} What the main row is, in full and in brief. */
function contextsOf({ main, isZeroCopy }) {
  if (main?.id !== "bulk") return [`With ${main?.topic}`, `With ${main?.topic}`];
  if (main.namesCondition) return [main.name, main.name];
  return [`Writing in bulk${isZeroCopy ? ", with zero-copy through FFI" : ""}`, "In bulk"];
}

/** @param {Scoreboard} board @param {Results} run @returns {string | undefined} */
function aboutBaseline({ contests }, run) {
  const feats = Object.entries({ "start-up": "starts sooner", memory: "needs less memory" });
  const wins = feats.flatMap(([id, feat]) => {
    const { runtimes = [], others = [] } = contests.find((row) => row.id === id) ?? {};
    const baseline = others.filter(({ isBaseline }) => isBaseline);
    const [claim] = marginsOf(baseline, () => runtimes);
    return claim?.kind === "margin" && claim.subjects[0] === baseline[0] ? feat : [];
  });
  const won = wins.length > 0 ? `${run.baseline} ${listed(wins)}` : "";
  const [old] = oldGnusIn(run);
  if (!old) return won ? `${won}.` : undefined;
  if (old !== run.baseline || !won) return easyRival(labelOf(run, old));
  return `${won}, but ${easyRival("this version")}`;
}

/** @param {Contest} row */
const timedIn = ({ runtimes, others }) => [...runtimes, ...others].filter(({ rate }) => rate);

/**
 * @param {Scoreboard} board
 * @param {Results} run
 * @returns The answer, its shorter form for a picture, and the claims that the answer rests on.
 */
export function findingsOf(board, run) {
  const { contests, main } = board;
  /** @param {Entry[]} named */
  const nameOf = (named) => listed(named.map((entry) => labelOf(run, entry.case.name)));
  const standings = contests.flatMap(({ id, topic, standing, scale }) =>
    say(standing ? [standing] : [], {
      context: `At ${topic}`,
      nameOf: runtimesOf,
      show: scale.show,
      field: "runtime",
      ...(id === "memory" && { best: "smallest" }),
    }),
  );
  const [context, shortContext] = contextsOf(board);
  const { claims = [], clause = "" } = main ? againstOthers(main, run) : {};
  // The picture has bars for the other programs, so its sentence needs only the baseline.
  const baseline = main?.others.filter(({ isBaseline }) => isBaseline) ?? [];
  const shortClause = main && againstOthers({ ...main, others: baseline }, run).clause;
  // If no port was timed, the other programs are ranked among themselves.
  const amongOthers =
    main && !main.standing
      ? say(standingOf(main.others), { nameOf, show: main.scale.show, isTime: main.measure.isTime })
      : [];

  const [old] = oldGnusIn(run);
  const rivalries = contests.map(timedIn).filter((timed) => timed.length > 1);
  const hadOneRound =
    rivalries.length > 0 && rivalries.flat().every(({ samples }) => samples.length === 1);
  /** @param {(string | undefined)[]} findings @param {string | undefined} remark */
  const sentences = (findings, remark) =>
    [...(hadOneRound ? [ONE_ROUND] : [...findings, ...sentencesOf(amongOthers)]), remark].flatMap(
      (text) => text || [],
    );
  return {
    answer: sentences(
      [whoWins(contests, "is the best runtime at"), clause && `${context}, ${clause}.`],
      aboutBaseline(board, run),
    ),
    inPicture: sentences(
      [
        whoWins(
          contests.filter((row) => isInPicture(row, board)),
          "wins at",
        ),
        shortClause && `${shortContext}, ${shortClause}.`,
      ],
      old && easyRival(shortClause && old === run.baseline ? "That version" : labelOf(run, old)),
    ),
    statements: [...standings, ...say(claims, { context, nameOf, show: String })],
  };
}
