// What check makes of the difference between a terminal's lines and a file's.
import t from "tap";
import { judgeTerminal } from "../../bench/check/judge/terminal.js";
import { lines, names, recording } from "../support/made-up-recordings.js";

const ROWS = lines(30, (i) => `row ${i}`);
const onTerminal = (text) => recording(text.replaceAll("\n", "\r\n"));

/** Each side is the text of one run, or a list with the texts of several. */
function judge(terminal, file, { stderr = "" } = {}) {
  const [first, ...again] = [terminal].flat().map(onTerminal);
  const references = [file].flat().map((text) => recording(text, { stderr }));
  return judgeTerminal(first, { references }, { burst: undefined, again });
}

t.test("the same lines in another steady order are out of order", async (t) => {
  t.match(judge(`title\n${ROWS}`, `${ROWS}title\n`).findings, [
    { name: "out-of-order", evidence: { text: "title", line: 31, onTerminal: 1 } },
  ]);
  t.match(
    judge(`\ntitle\n\n${ROWS}`, `${ROWS}\ntitle\n\n`).findings,
    [{ evidence: { line: 32, onTerminal: 2 } }],
    "blank lines are counted in a line's number",
  );
  t.equal(names(judge(`\x1b[1mtitle\x1b[0m\n${ROWS}`, `${ROWS}title\n`)), "out-of-order", "bold");
  t.equal(
    names(judge(`title\nworking\n${ROWS}`, `${ROWS}title\n`, { stderr: "working\n" })),
    "out-of-order",
    "a terminal gets stderr too",
  );
  t.equal(
    names(judge(`job 7 began\n${ROWS}`, [`${ROWS}job 8 began\n`, `${ROWS}job 9 began\n`])),
    "out-of-order",
    "a value varies",
  );
});

t.test("an order that varies on either side is not compared", async (t) => {
  const [first, last] = [`title\n${ROWS}`, `${ROWS}title\n`];
  for (const verdict of [judge([first, last], last), judge(first, [last, first])])
    t.strictSame(verdict, { findings: [], notCompared: { kind: "order-varies" } });
});

t.test("the same lines with some repeated are wrong bytes", async (t) => {
  t.match(judge(`title\n${ROWS}`, `title\n${ROWS}title\n`).findings, [
    { name: "wrong-bytes", evidence: { text: "title", times: 2, onTerminal: 1 } },
  ]);
});

t.test("any other difference is no finding", async (t) => {
  for (const [what, terminal, file] of [
    ["colours", ROWS.replaceAll("row", "\x1b[32mrow\x1b[0m"), ROWS],
    ["columns", ROWS.replace(/\n(.*\n)/g, "  $1"), ROWS],
    ["a summary", `${ROWS}30 rows\n`, ROWS],
    ["fewer rows", lines(5, (i) => `row ${i}`), ROWS],
    ["blank lines", ROWS, ROWS.replaceAll("\n", "\n\n")],
    ["more lines of one form", "tick 1\n", ["tick 2\ntick 3\n", "tick 4\ntick 5\n"]],
  ])
    t.strictSame(judge(terminal, file), { findings: [] }, what);
});

t.test("a run that was stopped there is given its true reason", async (t) => {
  /** The run had printed `before` bytes two seconds before it was stopped. */
  function reasonFor(text, before = text.length) {
    const history = [
      { time: 1, delivered: before },
      { time: 3, delivered: text.length },
    ];
    const stopped = recording(text, { end: undefined, history });
    const others = { burst: undefined, again: [] };
    return judgeTerminal(stopped, { references: [recording(ROWS)] }, others).notCompared?.kind;
  }
  t.equal(reasonFor("more?"), "stays-on-terminal");
  t.equal(reasonFor("row 0\nrow 1\n", 6), "slow-on-terminal");
  t.equal(reasonFor("x".repeat(2 ** 21)), "flooded-terminal");
});
