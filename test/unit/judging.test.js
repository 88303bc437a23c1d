// Verdicts on recordings that are made up.
import t from "tap";
import { damageOf, reordering } from "../../bench/check/compare-output.js";
import { experimentsFor } from "../../bench/check/experiments.js";
import { judgeLateReader, judgeOrder, judgeSlowInput } from "../../bench/check/judge-delivery.js";
import { judgeLeavingReader } from "../../bench/check/judge-failure.js";
import { isOverdue } from "../../bench/check/readers.js";
import { cutsIn } from "../../bench/check/slow-input.js";
import { seeded } from "../support/lines.js";
import { outputOf } from "../support/recordings.js";
import { FULL } from "../support/sampling.js";

function recording(text, { stderr = "", ...more } = {}) {
  const history = [{ time: 0.1, delivered: text.length, memory: 1e7, running: false }];
  const end = { status: 0, signal: null, time: 0.2 };
  return {
    output: outputOf(text),
    errors: outputOf(stderr),
    history,
    end,
    stalls: [],
    peakBytes: 1e7,
    ...more,
  };
}
const lines = (count, make) => Array.from({ length: count }, (_, i) => `${make(i)}\n`).join("");
const names = (verdict) => (verdict.findings ?? verdict).map(({ name }) => name).join();

t.test("output that varies", async (t) => {
  const run = (salt) => `${lines(5000, (i) => `${i} took ${(i * salt) % 997}`)}done\n`;
  const references = [recording(run(3)), recording(run(7))];
  const judge = (text) => names(judgeLateReader(recording(text), { references }));
  const whole = run(11);
  t.same(
    [
      whole,
      whole.slice(0, 30_000),
      whole.slice(0, 9000) + whole.slice(20_000),
      whole.slice(0, 9000) + whole,
    ].map(judge),
    ["", "cut-output", "wrong-bytes", "wrong-bytes"],
  );
});

t.test("a command that prints for a set time rightly prints less to a slow reader", async (t) => {
  const references = [9000, 9500].map((count) => recording(lines(count, String)));
  const judge = (more) =>
    names(judgeLateReader(recording(lines(900, String), more), { references }));
  t.same([judge({}), judge({ stalls: [{ from: 0.1, to: 1 }] })], ["", "cut-output"]);
});

t.test(
  "a command that a busy machine starves is waited for, and one that spins is not",
  async (t) => {
    const overdue = (running, cpu) => {
      const history = [4.7, 4.8, 4.9, 5].map((time) => ({ time, running, cpu }));
      return isOverdue({ now: history.at(-1), history }, { cpu: 0.5 }, 0, 0.5);
    };
    t.same([overdue(true, 0.4), overdue(true, 4), overdue(false, 0.4)], [false, true, true]);
  },
);

/** Eight seconds of a command that never sleeps, and gets this share of a core. */
const spin = (share) =>
  recording("a\n", {
    history: Array.from({ length: 161 }, (_, i) => ({
      time: i / 20,
      delivered: 1,
      memory: 1e7,
      running: true,
      cpu: (share * i) / 20,
    })),
    stalls: [{ from: 0, to: 8 }],
    end: { status: 0, signal: null, time: 8.1 },
  });
const FILLING = lines(20_000, String);
const costing = (cpu) =>
  recording("a\n", { history: [{ time: 0.1, delivered: 2, memory: 1e7, running: true, cpu }] });

t.test("a slower run into a file, made after an experiment, hides nothing in it", async (t) => {
  const usual = costing(0.1);
  t.equal(
    names(judgeLateReader(spin(0.11), { references: [usual, usual, costing(0.3)] })),
    "busy-wait",
  );
  t.equal(names(judgeOrder(spin(0.11), [usual, costing(0.3)], { slack: 0 })), "busy-wait");
  const silentFor = (seconds) =>
    recording("a\n", {
      history: [0, seconds].map((time) => ({ time, delivered: 2, memory: 1e7, running: false })),
      end: undefined,
    });
  t.equal(
    names(judgeLateReader(silentFor(2.7), { references: [0.1, 0.1, 0.6].map(silentFor) })),
    "hangs",
  );
});

t.test(
  "on a machine with little CPU to give, a spin is found or left open, never passed",
  async (t) => {
    const judge = (share) => {
      const references = [costing(0.1), costing(0.1)].map((one) => ({
        ...one,
        output: outputOf(FILLING),
      }));
      const observed = { references, merged: [], runs: {}, lacks: {} };
      const experiment = experimentsFor(observed).find(
        ({ title }) => title === "a late reader of a socket",
      );
      const verdict = experiment.judge({ ...spin(share), output: outputOf(FILLING) });
      return names(verdict) || verdict.notCompared;
    };
    t.same([1, 0.2, 0.09].map(judge), ["busy-wait", "busy-wait", "busy-wait"]);
    t.match(judge(0.03), /too busy to tell a spin from work/);
  },
);

t.test("what a reader or a pipe rightly changes is no fault", async (t) => {
  const differs = (usual, got, judge = judgeLateReader) =>
    names(judge(recording(got), { references: [recording(usual), recording(usual)] }));
  t.equal(
    differs("[0s] a\n[0s] b\n[0s] c\ntook 9 ms\n", "[0s] a\n[2s] b\n[2s] c\ntook 2.1 s\n"),
    "",
  );
  t.equal(differs("a\nelapsed: 0\n", "a\nelapsed: 2\n"), "");
  t.equal(differs("a\ntotal: 0\n", "a\ntotal: 2\n"), "wrong-bytes");
  t.equal(differs(" 20 40 99\n", "     20      40      99\n", judgeSlowInput), "", "wc's columns");
  t.equal(differs(" 20 40 99\n", " 21 40 99\n", judgeSlowInput), "wrong-bytes");
});

t.test("one random line hides no damage, and a heartbeat is none", async (t) => {
  const text = (id, word = "é") => `id ${id}\n${lines(50, () => word)}`;
  const references = [recording(text("ab")), recording(text("cd"))];
  const judge = (...args) => names(judgeLateReader(recording(...args), { references }));
  t.same(
    [judge(text("ef")), judge(text("ef", "ee")), judge(text("ef").replace("é", "\ufffd"))],
    ["", "wrong-bytes", "wrong-bytes"],
  );
  t.same(
    ["still working\n", "dropped 9 records\n"].map((stderr) => judge(text("ef"), { stderr })),
    ["", "wrong-bytes"],
  );
});

t.test("input is cut inside characters, lines and line ends", async (t) => {
  const input = Buffer.from(`${"plain line\r\n".repeat(300)}€\n`);
  const { cuts, pause } = cutsIn(input);
  t.same(
    [11, 3601, 3602, pause].filter((at) => !cuts.includes(at)),
    [],
  );
  t.equal(input[pause - 1], 0x0a);
});

// A quadratic pattern would need hours for these, so the test would never end.
t.test("the comparers take long lines of anything, and miss no cut", async (t) => {
  const random = seeded(5);
  const PIECES = [
    "1",
    "1,",
    "1.",
    "1:",
    " ",
    "1 ",
    "-",
    "1e",
    "s",
    "\r",
    "Error.",
    "at (",
    "\x1b[1",
    "€",
    "\n",
  ];
  for (const piece of [
    ...PIECES,
    ...Array.from({ length: FULL ? 6 : 1 }, () => random.pick(PIECES) + random.pick(PIECES)),
  ]) {
    const text = `${piece.repeat(200_000 / piece.length)}x`;
    const cut = Buffer.from(text).subarray(0, random.int(1, 150_000));
    for (const other of [text, `${text.slice(0, -1)}7x`]) {
      const references = [recording(text), recording(other)];
      t.equal(damageOf(recording(cut), { references })?.name, "cut-output", JSON.stringify(piece));
      t.ok(
        judgeLateReader(recording(`${cut}?`, { stderr: text.slice(0, 9000) }), { references })
          .length > 0,
      );
    }
    t.equal(reordering(outputOf(text), outputOf(cut)), undefined);
  }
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
  t.same(
    [
      judge(usual),
      judge("cli: write error: Broken pipe\n", { status: 1 }),
      judge("", { signal: "SIGPIPE" }),
    ],
    ["", "", ""],
  );
});

t.test("under 2>&1, the same lines in another order", async (t) => {
  const judge = (text, ...references) =>
    judgeOrder(
      recording(text),
      references.map((one) => recording(one)),
      { slack: 0 },
    );
  t.same(judge("a\nb\nend\n", "a\nb\nend\n"), { findings: [] });
  t.match(judge("a\nend\nb\n", "a\nb\nend\n").findings, [{ name: "out-of-order", line: 2 }]);
  t.match(judge("a\nend\nb\n", "a\nb\nend\n", "end\na\nb\n"), { notCompared: /varies in a file/ });
});
