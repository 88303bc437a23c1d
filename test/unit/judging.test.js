// Verdicts on recordings that are made up.
import t from "tap";
import { judgeLateReader, judgeLeavingReader, judgeOrder } from "../../bench/check/verdicts.js";
import { startCapture } from "../../bench/probe/capture.js";

function recording(text, more = {}) {
  const capture = startCapture();
  capture.add(Buffer.from(text));
  const history = [{ time: 0.1, delivered: text.length, memory: 1e7, running: false }];
  const end = { status: 0, signal: null, time: 0.2 };
  return {
    output: capture.result(),
    history,
    end,
    stalls: [],
    stderr: "",
    peakBytes: 1e7,
    ...more,
  };
}
const lines = (count, make) => Array.from({ length: count }, (_, i) => `${make(i)}\n`).join("");
const names = ({ findings }) => findings.map(({ name }) => name).join();

t.test("output that varies", async (t) => {
  const run = (salt) => `${lines(5000, (i) => `${i} took ${(i * salt) % 997}`)}done\n`;
  const references = [recording(run(3)), recording(run(7))];
  const judge = (text) => names(judgeLateReader(recording(text), "pipe", { references }));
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
    names(judgeLateReader(recording(lines(900, String), more), "pipe", { references }));
  t.same([judge({}), judge({ stalls: [{ from: 0.1, to: 1 }] })], ["", "cut-output"]);
});

t.test("a short command that a busy machine has stretched does not ignore the close", async (t) => {
  const text = lines(20_000, String);
  const judge = (share) => {
    const history = [1, 2, 3, 4, 5].map((time) => ({
      time,
      delivered: 20_000 * time,
      running: true,
      cpu: share * time,
    }));
    const references = [recording(text, { history, end: { status: 0, signal: null, time: 5 } })];
    return names(
      judgeLeavingReader(recording("0", { end: undefined, leftAt: 0.1 }), { references }),
    );
  };
  t.same([judge(0.1), judge(1)], ["", "ignores-close"]);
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
    judgeOrder(recording(text), { references: references.map((one) => recording(one)) });
  t.same(judge("a\nb\nend\n", "a\nb\nend\n"), { findings: [] });
  t.match(judge("a\nend\nb\n", "a\nb\nend\n").findings, [{ name: "out-of-order", line: 2 }]);
  t.match(judge("a\nend\nb\n", "a\nb\nend\n", "end\na\nb\n"), { notTested: /varies in a file/ });
});
