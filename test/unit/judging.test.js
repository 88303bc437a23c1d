// Verdicts on recordings that are made up. terminal.test.js and tolerances.test.js have more.
import t from "tap";
import { judgeStdout } from "../../bench/check/judge/delivery.js";
import { judgeLeavingReader } from "../../bench/check/judge/failure.js";
import { judgeFile } from "../../bench/check/judge/file.js";
import { compareOutput } from "../../bench/check/judge/output.js";
import { verdictOf, whyUntestable } from "../../bench/check/judge/verdict.js";
import { cutsIn } from "../../bench/check/observe/input.js";
import { isOverdue } from "../../bench/check/observe/readers.js";
import { planFor } from "../../bench/check/plan.js";
import { reproduce } from "../../bench/check/report/reproduce.js";
import { ownTimeOf } from "../../bench/probe/samples.js";
import { endsInCrash } from "../../bench/probe/symptoms.js";
import { costing, lines, names, recording, spinning } from "../support/made-up-recordings.js";

const ROWS = lines(5000, (i) => `row ${i} of the report`);
const runsOf = (...texts) =>
  texts.map((text) => (typeof text === "string" ? recording(text) : text));
const failing = (status, stderr) => ({ stderr, end: { status, signal: null, time: 0.2 } });

/** A run that printed this at once, and was stopped after these seconds. */
const silentFor = (seconds, text) =>
  recording(text, {
    history: [0, seconds].map((time) => ({
      time,
      delivered: text.length,
      memory: 1e7,
      running: false,
    })),
    end: undefined,
  });

/** A check with two references that print `usual`, and whatever else is given. */
function checkOf(usual, more) {
  const empty = { merged: [], runs: {}, prompt: {}, slowMotion: {}, lacks: {}, hasInput: true };
  const observed = { ...empty, references: runsOf(usual, usual), ...more };
  return { ...observed, plan: planFor(observed) };
}

/** The verdict on one experiment of that check. */
function verdictOn(id, got, usual, more) {
  const observed = checkOf(usual, more);
  const experiment = observed.plan.find((planned) => planned.id === id);
  return verdictOf(experiment, observed, runsOf(got)[0]);
}

t.test("an endless command that loses a non-blocking input gets only the warning", async (t) => {
  // Like `tail -f`, it never ends on a file, and ends with its input on a pipe.
  const got = recording("", { tookInput: false });
  const more = { runs: { "late-input": recording(ROWS) } };
  const verdict = verdictOn("non-blocking-input", got, silentFor(9, ROWS), more);
  t.equal(names(verdict), "fails-when-non-blocking");

  const experiment = checkOf(ROWS).plan.find(({ id }) => id === "non-blocking-input");
  const lineIf = (ends) =>
    reproduce({ words: "tail -f", input: " <in", ends }, experiment, got, verdict.findings[0]);
  t.match(lineIf(true), /tail -f <in >"\$f"/);
  t.equal(lineIf(false), undefined, "and no line of shell that would run it for ever");
});

t.test("steady output must be exact, and the kind of change is named", async (t) => {
  const [start, middle, end] = [ROWS.slice(0, 9000), ROWS.slice(9000, 9500), ROWS.slice(9500)];
  for (const [got, name, cause] of [
    [start, "cut-output", undefined],
    [recording(start, { stalls: [{ from: 0.1, to: 1 }] }), "cut-output", "ended-unread"],
    [start + end, "wrong-bytes", "gone"],
    [start + middle + middle + end, "wrong-bytes", "repeated"],
    [middle + start + end, "wrong-bytes", "reordered"],
    [ROWS.replace("row 77 ", "row 78 "), "wrong-bytes", "overwritten"],
    [ROWS.replace("row 77 ", "r\ufffdw 77 "), "wrong-bytes", "split-character"],
    [`${ROWS}that took long\n`, "wrong-bytes", undefined],
  ]) {
    const [finding] = verdictOn("late-pipe", got, ROWS).findings;
    t.strictSame([finding.name, finding.cause], [name, cause]);
  }
  t.strictSame(verdictOn("late-pipe", ROWS, ROWS), { findings: [] });
});

t.test(
  "slow motion excuses what follows the clock, but not damage that it brings on itself",
  async (t) => {
    const judge = (got, paused = got) =>
      verdictOn("late-pipe", got, ROWS, { slowMotion: { file: runsOf(paused) } });
    const marked = (row) => ROWS.replace(`row ${row} of the report`, "$& (slow)");
    t.match(judge(marked(2900), marked(3)), {
      findings: { length: 0 },
      notCompared: { kind: "no-mark", difference: { at: ROWS.indexOf("\nrow 2901 ") } },
    });
    t.equal(names(judge(marked(2900), ROWS)), "wrong-bytes", "the clock was not the cause");
    t.equal(names(judge(marked(2900).slice(0, 90_000), marked(3))), "cut-output");
    for (const damaged of [
      ROWS.replace("row 77 of the report\n", ""),
      ROWS.replace("7 of the report\nrow 78", ""),
      ROWS.replace("row 77 of the report\n", "$&$&"),
      ROWS.replace("row 77 of the", "row 77 of \ufffd\ufffd"),
      ROWS.slice(0, ROWS.indexOf("row 4000")),
      ROWS.slice(0, -3),
    ])
      t.match(names(judge(damaged)), /^(wrong-bytes|cut-output)$/);
  },
);

t.test(
  "a prompt reader's output becomes the reference only if it is whole and steady",
  async (t) => {
    const compact = lines(5000, (i) => `${i}\treport`);
    const judge = (got, ...prompt) =>
      names(verdictOn("late-pipe", got, ROWS, { prompt: { pipe: runsOf(...prompt) } }));
    t.equal(judge(compact, compact, compact), "");
    t.equal(judge(compact.slice(0, 9000), compact, compact), "cut-output");
    t.equal(judge(compact, compact, `${compact}x`), "wrong-bytes", "not steady");
    t.equal(judge(compact, recording(compact, failing(1, ""))), "wrong-bytes", "another status");
    const lossy = ROWS.replace("row 77 of the report\n", "");
    t.equal(judge(lossy, lossy, lossy), "wrong-bytes", "not whole");
    const counted = (got, prompt) =>
      names(
        verdictOn("late-input", got, " 20 40\n", { prompt: { input: runsOf(prompt, prompt) } }),
      );
    t.equal(
      counted("    20    40\n", "    20    40\n"),
      "",
      "wc sets its columns by the size of a file",
    );
    t.equal(counted("    21    40\n", "    20    40\n"), "wrong-bytes");
    const unread = recording("empty\n", { tookInput: false });
    t.equal(counted(unread, unread), "wrong-bytes", "it took a pipe for an empty file");
  },
);

t.test("a new or reworded line on stderr is no fault, but a lost line is", async (t) => {
  const usual = recording(ROWS, { stderr: "started\ndone in 9 ms\n" });
  for (const id of ["late-pipe", "late-stderr", "late-input"]) {
    const judge = (stderr, more) => verdictOn(id, recording(ROWS, { stderr }), usual, more);
    t.match(judge("started\n0 errors so far\ndone in 9 ms\n"), {
      findings: { length: 0 },
      notCompared: { kind: "new-message", said: "0 errors so far" },
    });
    t.equal(names(judge("started\nfinished after three seconds\n")), "");
    t.match(judge("started\n").findings, [{ name: "cut-output", onStderr: true }]);
  }
  const quiet = recording(ROWS, { stderr: "started\n" });
  t.equal(
    names(verdictOn("late-pipe", quiet, usual, { prompt: { pipe: [quiet] } })),
    "",
    "any pipe gets that",
  );
  const logging = (stderr) => recording("ok\n", { stderr });
  const judge = (stderr) => names(verdictOn("late-stderr", logging(stderr), logging(ROWS)));
  t.strictSame(
    [`still working\n${ROWS}`, ROWS.slice(0, 9000), ROWS.replace("row 77 ", "row 7 ")].map(judge),
    ["", "cut-output", "wrong-bytes"],
  );
});

t.test(
  "a failure on a non-blocking descriptor is a warning, unless it is silent or happens anyway",
  async (t) => {
    const cut = ROWS.slice(0, 9000);
    const judge = (got, runs = {}) =>
      names(verdictOn("late-non-blocking-pipe", got, ROWS, { runs }));
    const loud = recording(cut, failing(1, "write error\n"));
    t.equal(judge(loud), "fails-when-non-blocking");
    t.equal(judge(recording(cut, failing(1, ""))), "fails-when-non-blocking");
    t.equal(
      judge(recording(cut, failing(0, "write: EAGAIN\n")), { "late-pipe": recording(ROWS) }),
      "fails-when-non-blocking",
    );
    t.equal(judge(recording(cut, failing(0, "still working\n"))), "cut-output");
    t.equal(judge(loud, { "late-pipe": loud }), "fails-in-pipe");
    const fed = (got, runs) => names(verdictOn("non-blocking-input", got, ROWS, { runs }));
    t.equal(fed("", { "late-input": recording(ROWS) }), "fails-when-non-blocking");
    t.equal(fed(loud, { "late-input": loud }), "fails-in-pipe");
  },
);

t.test("input: what is held, what is given up on, and which run lost output", async (t) => {
  const held = (answered) => names(verdictOn("burst-input", recording(ROWS, { answered }), ROWS));
  const upTo = (row) => ROWS.indexOf(`row ${row} `);
  t.strictSame([upTo(128), upTo(4998) + 3].map(held), ["held-output", "held-output"]);
  t.strictSame(
    [0, upTo(1), upTo(4998), ROWS.length].map(held),
    ["", "", "", ""],
    "sort, a heading, a summary",
  );

  const gaveUp = recording("nothing came\n", { tookInput: false });
  const { findings } = verdictOn("late-input", gaveUp, "9 bytes\n", {
    slowMotion: { file: runsOf("nothing came\n") },
  });
  t.match(findings, [{ name: "wrong-bytes", cause: "input-unread" }]);

  const blamed = (slow, usual) =>
    judgeFile(checkOf(usual, { runs: { "late-input": recording(slow) } }))?.cause;
  t.equal(blamed("a\nb\n", "a\n"), "input-at-once");
  t.equal(blamed(ROWS, ROWS.slice(upTo(3000))), "input-at-once");
  t.equal(blamed(lines(900, () => "waiting") + ROWS, ROWS), undefined);
  t.equal(blamed("a\n", "a\nb\n"), undefined);
});

t.test("under 2>&1, a message that changes its place", async (t) => {
  function judge(got, merged, stalledStderr = "done in 3 ms\n") {
    const usual = recording(ROWS, { stderr: "done in 1 ms\n" });
    const runs = { "late-pipe": recording(ROWS, { stderr: stalledStderr }) };
    return verdictOn("late-merged", got, usual, { merged: runsOf(...merged), runs });
  }
  const at = (offset, message) => ROWS.slice(0, offset) + message + ROWS.slice(offset);
  const inOrder = at(ROWS.length, "done in 1 ms\n");
  const early = at(ROWS.indexOf("row 123 ") + 5, "done in 25 ms\n");
  t.strictSame(judge(inOrder, [inOrder]), { findings: [] });
  t.equal(names(judge(at(ROWS.length, "done in 25 ms\n"), [inOrder])), "");
  t.match(judge(early, [inOrder]).findings, [
    {
      name: "out-of-order",
      evidence: { kind: "moved-message", words: "done in", line: 124, usual: 5001 },
    },
  ]);
  t.equal(names(judge(early.slice(0, 9000), [inOrder])), "cut-output");
  t.equal(names(judge(inOrder.replace("row 77 ", "row 7 "), [inOrder])), "wrong-bytes");
  t.match(judge(early, [inOrder, at(0, "done in 1 ms\n")]), {
    findings: { length: 0 },
    notCompared: { kind: "messages-vary" },
  });
  const beating = `${at(9003, "still working\n")}done in 3 ms\n`;
  t.equal(names(judge(beating, [inOrder], "still working\ndone in 3 ms\n")), "", "a heartbeat");
});

t.test("a command that prints for a set time rightly prints less to a slow reader", async (t) => {
  const [short, shorter, ...references] = [900, 200, 9000, 9500].map((count) =>
    recording(lines(count, String)),
  );
  const judge = (run, slowMotion) => names(judgeStdout(run, { references, slowMotion }));
  t.equal(judge(short, [shorter]), "");
  t.equal(judge(short, [references[0]]), "cut-output", "slow motion did not shorten it");
  t.equal(
    judge({ ...short, stalls: [{ from: 0.1, to: 1 }] }, [shorter]),
    "cut-output",
    "it ended unread",
  );
});

t.test("a value that is steady must be exact, even beside one that varies", async (t) => {
  const summary = (records, id, seconds = 0) => `job ${id}\n${records} records in ${seconds} s\n`;
  const references = runsOf(summary(7000, "a1"), summary(7000, "b2"));
  const judge = (got, prompt = []) =>
    names(verdictOn("late-input", got, "", { references, prompt: { input: runsOf(...prompt) } }));
  t.equal(judge(summary(7000, "c3", 2)), "");
  t.equal(judge(summary(7000, "c3", 900).replace(" s", " ms")), "");
  t.equal(judge(summary(7018, "c3")), "wrong-bytes");
  t.equal(
    judge(summary(7018, "c3"), [summary(7002, "d4"), summary(7003, "e5")]),
    "wrong-bytes",
    "prompt input is wrong too",
  );
});

t.test("a summary after the data may count the waits", async (t) => {
  const report = (ms, waits) => `${ROWS}${waits} waits, ${ms} ms\n`;
  const references = runsOf(report(5, 0), report(6, 0));
  t.equal(names(verdictOn("late-pipe", report(9, 21), "", { references })), "");
});

t.test("what agrees by chance, or follows the clock, is no mark of damage", async (t) => {
  const damageIn = (got, ...usual) =>
    compareOutput(recording(got), { references: runsOf(...usual) }).damage?.evidence;
  const word = (i) => `w${"ghijklmnop"[i % 10]}${"ghijklmnop"[Math.floor(i / 10)]}`;
  const words = (salt, first) =>
    lines(60, (i) => `${word(i)} `.repeat(i === 0 ? first : 20 + ((i + salt) % 7)));
  t.equal(damageIn(words(3, 20), words(1, 22), words(2, 22)), undefined, "a count of a word");
  const values = (salt, first) => lines(60, (i) => `${word(i)} ${i === 0 ? first : i + salt}`);
  t.equal(damageIn(values(3, 8), values(1, 7), values(2, 7)), undefined, "a value");
  const timed = (id, time) => `job ${id}\n${lines(30 + id, (i) => `took ${time(i)}`)}`;
  const warmUp = (first) => (i) => (i === 0 ? first : 0);
  t.equal(
    damageIn(timed(3, warmUp(2)), timed(1, warmUp(1)), timed(2, warmUp(1))),
    undefined,
    "a column of few values",
  );
  const clock = (skipped) => (i) => ((i < 9 ? i : i + skipped) / 10).toFixed(1);
  t.equal(
    damageIn(timed(3, clock(5)), timed(1, clock(0)), timed(2, clock(0))),
    undefined,
    "a clock",
  );
  const marked = (row) => ROWS.replace(`row ${row} of`, `slow: ${row} of`);
  t.equal(
    names(verdictOn("late-pipe", marked(2900), ROWS, { slowMotion: { file: runsOf(marked(70)) } })),
    "",
    "a reworded row",
  );
  const beating = `${lines(2, () => "still at work, please wait")}job 3\n${ROWS}`;
  t.equal(damageIn(beating, `job 1\n${ROWS}`, `job 2\n${ROWS}`), undefined, "a heartbeat");
});

t.test("how a run ended decides the name of its finding", async (t) => {
  const cut = ROWS.slice(0, 9000);
  const killed = { end: { status: null, signal: "SIGTERM", time: 0.2 } };
  t.equal(names(verdictOn("late-pipe", recording(cut, killed), ROWS)), "fails-in-pipe");
  t.equal(names(verdictOn("late-pipe", recording(cut, failing(1, "")), ROWS)), "cut-output");
  const endless = recording(cut, { end: undefined });
  t.equal(
    names(verdictOn("late-pipe", ROWS, endless)),
    "",
    "it outlasted the references, and then ended well",
  );
  const capped = recording("", { end: undefined, cap: "memory" });
  t.equal(
    names(verdictOn("leaves-pipe", capped, endless)),
    "ignores-close",
    "a cap shows that it is not dormant",
  );

  const logging = recording(ROWS, { stderr: "working\n" });
  const judge = (more) => names(verdictOn("leaves-stderr", recording(cut, more), logging));
  t.strictSame([{}, failing(1, "Error: x\n    at f (/a.js:1:2)\n"), failing(134, "")].map(judge), [
    "cut-output",
    "",
    "crash-on-close",
  ]);
});

t.test(
  "a short stderr may be reworded anywhere, and a cut line there is no new message",
  async (t) => {
    const log = (word) =>
      recording(ROWS, { stderr: lines(9, (i) => (i === 4 ? word : `step ${i}`)) });
    t.equal(names(verdictOn("late-stderr", log("slowly"), log("quickly"))), "");
    const trace = lines(900, () => "retrying after EAGAIN, as expected");
    const cut = recording(ROWS, { stderr: trace.slice(0, 35 * 200 + 25) });
    t.equal(names(verdictOn("late-stderr", cut, recording(ROWS, { stderr: trace }))), "cut-output");
  },
);

t.test("under 2>&1, the same bytes in another order are only out of order", async (t) => {
  const usual = recording(ROWS, { stderr: "100%\n" });
  t.match(
    verdictOn("late-merged", `100%\n${ROWS}`, usual, { merged: runsOf(`${ROWS}100%\n`) }).findings,
    [{ name: "out-of-order", evidence: { kind: "shuffled", line: 1 } }],
  );
});

t.test("what is not held output, and not a failure on non-blocking input", async (t) => {
  const packed = recording(`\0${ROWS}`, { answered: 9000 });
  t.equal(names(verdictOn("burst-input", packed, packed)), "", "binary data has no lines to hold");
  const runs = { "burst-input": recording(ROWS, { answered: 0 }) };
  const judge = (text) =>
    names(verdictOn("terminal", recording(text, { answered: 9 }), ROWS, { runs }));
  t.strictSame([ROWS, `reading...\n${ROWS}`].map(judge), ["held-output", ""]);
  const expected = recording("other\n").output;
  t.equal(names(verdictOn("non-blocking-input", ROWS, ROWS, { expected })), "wrong-bytes");
});

t.test(
  "a command that a busy machine starves is waited for, and one that spins is not",
  async (t) => {
    const overdue = (running, cpu) => {
      const history = [4.7, 4.8, 4.9, 5].map((time) => ({ time, running, cpu }));
      return isOverdue({ now: history.at(-1), history }, { cpu: 0.5 }, 0, 0.5);
    };
    t.strictSame([overdue(true, 0.4), overdue(true, 4), overdue(false, 0.4)], [false, true, true]);
  },
);

t.test("a slower run into a file, made after an experiment, hides nothing in it", async (t) => {
  const [usual, slower] = [costing(ROWS, 0.1), costing(ROWS, 0.3)];
  t.equal(
    names(judgeStdout(spinning(ROWS, 0.11), { references: [usual, usual, slower] })),
    "busy-wait",
  );
  t.equal(
    names(verdictOn("late-merged", spinning(ROWS, 0.11), usual, { merged: [usual, slower] })),
    "busy-wait",
  );
  const references = [0.1, 0.1, 0.6].map((seconds) => silentFor(seconds, ROWS));
  t.equal(names(judgeStdout(silentFor(2.7, "row 0"), { references })), "hangs");
});

t.test("an endless command may fall silent where it always does, but no sooner", async (t) => {
  const references = [silentFor(2, "pid 100\n"), silentFor(2, "pid 101\n")];
  t.equal(names(judgeStdout(silentFor(20, "pid 99\n"), { references })), "");
  t.equal(names(judgeStdout(silentFor(20, ""), { references })), "hangs");
});

t.test("a command that outlives its input hangs only if it is at rest", async (t) => {
  /** The command is watched for 30 s. `at` says how its sample at each time differs from one at rest. */
  function after(at, more) {
    const history = Array.from({ length: 301 }, (_, i) => i / 10).map((time) => ({
      ...{ time, delivered: 2, aside: 0, memory: 1e7, running: false, cpu: 1 },
      ...at(time),
    }));
    const run = recording("a\n", { history, end: undefined, tookAll: true, ...more });
    return names(verdictOn("ended-input", run, silentFor(10, "a\n"), { timeout: 10 }));
  }
  const resting = () => ({});
  const endingAt = (time) => ({ end: { status: 0, signal: null, time } });
  for (const [what, verdict] of Object.entries({
    "it sleeps": after(resting),
    "it ticks": after((time) => ({ cpu: 0.03 * time, running: time % 1 === 0 })),
    "it worked at first": after((time) => ({ cpu: Math.min(time, 8), running: time < 8 })),
    "the system gives no CPU time": after(() => ({ cpu: undefined })),
    "its timer runs out long after the timeout": after(resting, endingAt(30)),
  }))
    t.equal(verdict, "hangs", what);
  for (const [what, verdict] of Object.entries({
    "it has not read it all": after(resting, { tookAll: false }),
    "it computes": after((time) => ({ cpu: time, running: true })),
    "it computes between waits": after((time) => ({ cpu: 0.3 * time })),
    "short-lived children compute": after((time) => ({ cpu: 0.3 * (time % 1) })),
    "it is starved": after((time) => ({ cpu: 0.001 * time, running: true })),
    "it only paused": after((time) => time === 30 && { delivered: 3 }),
    "it logs on stderr": after((time) => ({ aside: Math.floor(time / 15) })),
    "it ends at about the timeout": after(resting, endingAt(10.5)),
  }))
    t.equal(verdict, "", what);
});

t.test("the time that limits control runs leaves out waits for a CPU, and no others", async (t) => {
  t.equal(ownTimeOf(spinning(ROWS, 0.25)), 2, "starved");
  const history = [1, 2].map((time) => ({ time, running: false, cpu: 0 }));
  t.equal(ownTimeOf(recording(ROWS, { history, end: undefined })), 2, "asleep");
  t.equal(ownTimeOf(recording(ROWS)), 0.2, "the system gives no CPU time");
});

t.test("a later reference run may have fewer whole lines, but not none", async (t) => {
  const withLater = (text) => checkOf(ROWS, { references: runsOf(ROWS, text) });
  t.equal(judgeFile(withLater(ROWS.slice(0, 70_000))).cause, "exit-race");
  t.equal(judgeFile(withLater(ROWS.slice(0, ROWS.indexOf("row 4990")))), undefined);
  t.strictSame(whyUntestable(withLater("")), { kind: "prints-once" });
});

t.test(
  "on a machine with little CPU to give, a spin is found or left open, never passed",
  async (t) => {
    const judge = (share) => {
      const verdict = verdictOn("late-socket", spinning(ROWS, share), costing(ROWS, 0.1));
      return names(verdict) || verdict.notCompared?.kind;
    };
    t.strictSame([1, 0.2, 0.09].map(judge), ["busy-wait", "busy-wait", "busy-wait"]);
    t.equal(judge(0.03), "machine-busy");
  },
);

t.test("a run into a file ends in a crash, or in an orderly failure", async (t) => {
  const trace =
    'Traceback (most recent call last):\n  File "a.py", line 1\n    main()\nValueError: bad\n';
  const crashes = (status, stderr) => endsInCrash(recording(ROWS, failing(status, stderr)));
  t.strictSame([crashes(1, trace), crashes(139, "")], [true, true]);
  t.strictSame(
    [
      crashes(1, "2 files differ\n"),
      crashes(0, trace),
      crashes(1, `${trace}------\nRan 9 tests\nFAILED\n`),
    ],
    [false, false, false],
  );
});

t.test("an error that comes when the reader stays too is no crash on close", async (t) => {
  const crashed = recording("", failing(1, "Error: EINVAL\n    at fsync (node:fs:1:2)\n"));
  const judge = (stayed) =>
    names(verdictOn("leaves-pipe", crashed, ROWS, { runs: { "late-pipe": stayed } }));
  t.strictSame([crashed, recording(ROWS)].map(judge), ["fails-in-pipe", "crash-on-close"]);
});

t.test("input is cut inside characters, lines and line ends", async (t) => {
  const input = Buffer.from(`${"plain line\r\n".repeat(300)}€\n`);
  const { cuts, pause } = cutsIn(input);
  t.strictSame(
    [11, 3601, 3602, pause].filter((at) => !cuts.includes(at)),
    [],
  );
  t.equal(input[pause - 1], 0x0a);
});

t.test("a crash is a trace or an abort that the reference did not have", async (t) => {
  const text = lines(20_000, String);
  const usual = "Warning: old\n    at main (/cli.js:1:2)\n";
  const judge = (stderr, end) =>
    names(
      judgeLeavingReader(recording("0", { stderr, leftAt: 0.1, ...(end && { end }) }), {
        references: [recording(text, { stderr: usual })],
      }),
    );
  for (const trace of [
    "Error: write EPIPE\n    at afterWrite (node:internal/stream:1:2)",
    'Traceback (most recent call last):\n  File "a.py", line 1\nBrokenPipeError: [Errno 32] Broken pipe',
    "thread 'main' panicked at library/std/src/io/stdio.rs:1:2:\nfailed printing to stdout",
    "panic: write: broken pipe\n\ngoroutine 1 [running]:",
    "java.io.IOException: Broken pipe\n\tat java.base/java.io.FileOutputStream.write(Native Method)",
    "a.rb:1:in `write': Broken pipe (Errno::EPIPE)",
  ]) {
    t.equal(judge(usual + trace), "crash-on-close", trace);
  }
  t.equal(judge("", { signal: "SIGABRT" }), "crash-on-close");
  t.strictSame(
    [
      judge(usual),
      judge("cli: write error: Broken pipe\n", { status: 1 }),
      judge("", { signal: "SIGPIPE" }),
    ],
    ["", "", ""],
  );
});
