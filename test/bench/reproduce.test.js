// The line of shell that check prints for a finding shows it, in shells with no GNU tool.
// Needs Linux: BusyBox
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { shellLine } from "../../bench/base/shell.js";
import { adviceFor } from "../../bench/check/report/advice.js";
import { toTerminal } from "../../bench/report/terminal.js";
import { KNOWN } from "../support/known-programs.js";
import { scratch } from "../support/project.js";
import { openRecording, reportOf } from "../support/recordings.js";
import { FULL, oneOf } from "../support/sampling.js";
import { must, shell } from "../support/shell.js";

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
  symlinkSync(await must("command -v busybox"), join(PATH, name));
}
symlinkSync(await must("command -v perl"), join(PATH, "perl"));
symlinkSync(await must("python3 -c 'import sys; print(sys.executable)'"), join(PATH, "python3"));
const SHELLS = [await must("command -v dash"), join(PATH, "sh")];

/** One second of CPU is enough to show a spin. */
const BOUND = FULL ? "" : "ulimit -t 1;";

/** A message's line number in a file, and then another one in a pipe. */
const TWO_PLACES = /^(\d+)\n(?!\1\n)\d+\n$/;

/** The program, its finding, and what the line must print. */
const LINES = [
  ["cases/small-then-exit.mjs on node", "cut-output", /^4096$/m],
  ["cases/stderr-cut.mjs on node", "cut-output", /^65536$/m],
  ["cases/dev-stdout.mjs on node", "fails-in-pipe", /ENXIO.*status 1/s],
  ["cases/slow-stdin.mjs on node", "fails-in-pipe", /EAGAIN.*status 1/s],
  ["cases/hang-on-close.mjs on node", "hangs", /status 142/],
  ["cases/small-listing.mjs on node", "crash-on-close", /EPIPE/],
  ["cases/leaves-non-blocking.pl on perl", "leaves-non-blocking", /temporarily unavailable/],
  ["cases/reopen-truncates.sh on sh", "wrong-bytes", /^380016\n728910$/m],
  ["cures.mjs busy-wait on node", "busy-wait", /\n0m(?!0\.0)[\d.]+s /],
  ["lessons/16-non-blocking-pipe.js on node20", "fails-when-non-blocking", /EAGAIN/],
  ["cases/dev-stdin.cjs on node", "fails-in-pipe", /ENXIO.*status 1/s],
  ["cases/read-all.cjs on node", "fails-when-non-blocking", /EAGAIN.*status 1/s],
  ["cases/xor-per-read.pl on perl", "wrong-bytes", /differ: char 2,/],
  ["cases/three-questions.cjs on node", "cut-output", /^9\n31\n$/],
  ["cases/json-lines.mjs on node", "wrong-bytes", /differ: char 3,/],
  ["cases/optional-input.cjs on node", "waits-for-input", /^stdin closes now\nstatus 0\n$/],
  ["cases/held-line.pl on perl", "held-output", /is open: 39\d+\n.*in the end: 40000/],
  ["cases/held-samples.pl on perl", "held-output", /came after [3-9] s/],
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
  t.test(`${finding}: ${name}`, async (t) => {
    const program = KNOWN.find((known) => known.name === name);
    const { argv, stdin = "/dev/null", expect } = program.command();
    const { experiments } = reportOf(openRecording(program).observed, {
      argv,
      input: ` <${stdin}`,
      expected: expect,
    });
    const { reproduce } = experiments
      .flatMap(({ findings }) => findings)
      .find((found) => found.name === finding);
    // A late reader waits a fixed time, which a busy host can overrun.
    for (const sh of oneOf(SHELLS, turn)) {
      let said = "";
      for (let tries = 0; tries < 3 && !shows.test(said); tries++)
        said = (await shell(`${BOUND} PATH=${PATH} "$1" -c "$2" 2>&1`, [sh, reproduce])).stdout;
      t.match(said, shows, reproduce);
    }
  });
}

t.test("a line that runs the command twice takes piped input", async (t) => {
  const program = KNOWN.find(({ name }) => name === "cases/split-characters.mjs on node");
  const { argv, stdin } = program.command();
  const { experiments } = reportOf(openRecording(program).observed, {
    argv,
    input: "",
  });
  const { reproduce } = experiments
    .flatMap(({ findings }) => findings)
    .find(({ name }) => name === "wrong-bytes");
  const TMPDIR = scratch();
  const line = `export TMPDIR=${TMPDIR}; cat ${stdin} | ${reproduce}; ls ${TMPDIR} | wc -l`;
  t.match((await shell(line)).stdout, /differ: .*\n0\n$/, reproduce);
});

t.test("the line that shows a cure can be pasted as it is printed", async (t) => {
  const program = KNOWN.find(({ name }) => name === "cases/json-then-exit.mjs on node");
  const typed = { argv: program.command().argv, input: "" };
  const [finding] = reportOf(openRecording(program).observed, typed).experiments[0].findings;
  const printed = toTerminal(
    { title: "", blocks: adviceFor(finding, "node", true) },
    { colour: false },
  );
  const line = printed.split("\n").find((text) => text.includes("register.js"));
  t.equal((await shell(`${line} | { sleep 1; wc -c; }`)).stdout, "205783\n", line);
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
