// The line of shell that check prints for a finding shows it, in shells with no GNU tool.
// Needs Linux: BusyBox, and /proc
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { shellLine } from "../../bench/base/shell.js";
import { adviceFor } from "../../bench/check/report/advice.js";
import { toTerminal } from "../../bench/report/terminal.js";
import { knownAs } from "../support/known-programs.js";
import { fileNeeds, needs, pathOf } from "../support/needs.js";
import { ROOT, scratch } from "../support/project.js";
import { openRecording, reportOf } from "../support/recordings.js";
import { FULL, oneOf } from "../support/sampling.js";
import { must, shell } from "../support/shell.js";

fileNeeds("busybox", "dash", "perl");

const PATH = scratch();
for (const name of [
  "sh",
  "cat",
  "cksum",
  "cmp",
  "cut",
  "dd",
  "grep",
  "head",
  "mktemp",
  "paste",
  "ps",
  "rm",
  "sed",
  "seq",
  "sleep",
  "sort",
  "tail",
  "true",
  "wc",
]) {
  symlinkSync(pathOf("busybox"), join(PATH, name));
}
symlinkSync(pathOf("perl"), join(PATH, "perl"));
if (pathOf("python3"))
  symlinkSync(await must("python3 -c 'import sys; print(sys.executable)'"), join(PATH, "python3"));
const SHELLS = [pathOf("dash"), join(PATH, "sh")];

/** A line waits for whole seconds, which a busy host can overrun. Here each wait also lasts until the command is ready. */
async function runPatiently(sh, line) {
  const env = { PERL5LIB: join(ROOT, "test/fixtures"), PERL5OPT: "-MPatient" };
  const script = `sleep() { perl -e "sleep $1"; }; ${line}`;
  return (await shell(`PATH=${PATH} "$1" -c "$2" 2>&1`, [sh, script], { env })).stdout;
}

/** Returns the line that a check of this program gives for a finding. */
function lineFor(program, finding, typed) {
  const { experiments } = reportOf(openRecording(program).observed, typed);
  return experiments.flatMap(({ findings }) => findings).find(({ name }) => name === finding)
    .reproduce;
}

/** The last line that `times` prints adds up to most of a second. */
const SPUN = {
  test: (said) => {
    const [, user, system] = /0m([\d.]+)s 0m([\d.]+)s\n$/.exec(said) ?? [];
    return Number(user) + Number(system) > 0.8;
  },
};

/** A message's line number in a file, and then another one in a pipe. */
const TWO_PLACES = /^(\d+)\n(?!\1\n)\d+\n$/;

/** The program, its finding, and what the line must print. */
const LINES = [
  ["cases/small-then-exit.mjs on node", "cut-output", /^4096$/m],
  ["cases/stderr-cut.mjs on node", "cut-output", /^65536$/m],
  ["cases/dev-stdout.mjs on node", "fails-in-pipe", /ENXIO.*status 1/s],
  ["cases/slow-stdin.mjs on node", "fails-in-pipe", /EAGAIN.*status 1/s],
  ["cases/hang-on-close.mjs on node", "hangs", /status 142/],
  ["cases/timer-outlives-input.mjs on node", "hangs", /^stdin closes now\n.*status 142/s],
  ["cases/small-listing.mjs on node", "crash-on-close", /EPIPE/],
  ["cases/leaves-non-blocking.pl on perl", "leaves-non-blocking", /temporarily unavailable/],
  ["cases/reopen-truncates.sh on sh", "wrong-bytes", /^380016\n728910$/m],
  ["cures.mjs busy-wait on node", "busy-wait", SPUN],
  ["lessons/16-non-blocking-pipe.js on node20", "fails-when-non-blocking", /EAGAIN/],
  ["cases/dev-stdin.cjs on node", "fails-in-pipe", /ENXIO.*status 1/s],
  ["cases/read-all.cjs on node", "fails-when-non-blocking", /EAGAIN.*status 1/s],
  ["cases/xor-per-read.pl on perl", "wrong-bytes", /differ: char 2,/],
  ["cases/three-questions.cjs on node", "cut-output", /^9\n31\n$/],
  ["cases/json-lines.mjs on node", "wrong-bytes", /differ: char 3,/],
  ["cases/optional-input.cjs on node", "waits-for-input", /^stdin closes now\nstatus 0\n$/],
  ["cases/held-line.pl on perl", "held-output", /is open: 39\d+\n.*in the end: 40000/],
  ["cases/held-samples.pl on perl", "held-output", /came after ([3-9]|\d\d+) s/],
  ["cases/drops-when-slow.pl on perl", "wrong-bytes", /^ *9000 .*\n *899\d /],
  ["cases/child-first.py on python", "out-of-order", /^60001:== step 0\n$/],
  ["cases/fork-twice.py on python", "wrong-bytes", /^1:report header\n2:report header\n$/],
  ["cases/summary-lost.pl on perl", "cut-output", /^2\n1\n$/],
  ["cases/early-summary.pl on perl", "out-of-order", TWO_PLACES],
  ["cases/spins-on-eagain.pl on perl", "terminal-codes", /\^\[\[32m/],
  ["cases/spins-on-eagain.pl on perl", "ignores-write-error", /^status 0$/m],
  ["cases/deaf-ticker.pl on perl", "ignores-close", /status 142/],
  ["cases/queues-records.pl on perl", "unbounded-memory", /^ *\d{5,} .*queues-records/m],
  ...(FULL
    ? [
        ["cases/clear-line.mjs on node", "fails-in-pipe", /TypeError.*status 1/s],
        ["cases/daemon-holds-pipe.mjs on node", "hangs", /status 142/],
        ["cases/deadline.cjs on node", "wrong-bytes", /differ: char 1,/],
        ["cases/deno-count-ignored.mjs on deno", "cut-output", /^5$/m],
        ["cases/done-mid-uuid.cjs on node", "out-of-order", TWO_PLACES],
        ["cases/objects-then-exit.mjs on node", "cut-output", /^ *10000 .*\n *\d{4} /],
        ["cures.mjs wrong-bytes on node", "wrong-bytes", /differ: /],
      ]
    : []),
];

t.jobs = LINES.length;
for (const [turn, [name, finding, shows]] of LINES.entries()) {
  const program = knownAs(name);
  t.test(`${finding}: ${name}`, needs(...program.needs), async (t) => {
    const { argv, stdin = "/dev/null", expect } = program.command();
    const line = lineFor(program, finding, { argv, input: ` <${stdin}`, expected: expect });
    for (const sh of oneOf(SHELLS, turn)) {
      // One second of CPU is enough to show a spin.
      const said = await runPatiently(sh, shows === SPUN ? `ulimit -t 1; ${line}` : line);
      t.ok(shows.test(said), line, { said });
    }
  });
}

t.test("a line that runs the command twice takes piped input", async (t) => {
  const program = knownAs("cases/split-characters.mjs on node");
  const { argv, stdin } = program.command();
  const line = lineFor(program, "wrong-bytes", { argv, input: "" });
  const TMPDIR = scratch();
  const script = `export TMPDIR=${TMPDIR}; cat ${stdin} | ${line}`;
  t.match(await runPatiently(SHELLS[0], script), /differ: .*\n$/, line);
  t.strictSame(readdirSync(TMPDIR), []);
});

t.test("the line that shows a cure can be pasted as it is printed", async (t) => {
  const program = knownAs("cases/json-then-exit.mjs on node");
  const typed = { argv: program.command().argv, input: "" };
  const [finding] = reportOf(openRecording(program).observed, typed).experiments[0].findings;
  const printed = toTerminal(
    { title: "", blocks: adviceFor(finding, "node", true) },
    { colour: false },
  );
  const line = printed.split("\n").find((text) => text.includes("register.js"));
  t.equal(await runPatiently(SHELLS[0], `${line} | { sleep 1; wc -c; }`), "205783\n", line);
});

t.test("any word survives quoting", async (t) => {
  const words = ["it's", "a\nb", "-\t%s\\n", "é $HOME", "", "a\n", "\n", "a\nb\n\n"];
  t.notMatch(shellLine(words), /\n/);
  for (const sh of SHELLS)
    t.equal(
      (await shell('"$@"', [sh, "-c", `printf '<%s>' ${shellLine(words)}`])).stdout,
      words.map((word) => `<${word}>`).join(""),
    );
});
