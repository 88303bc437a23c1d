// Verdicts on recordings of real runs.
import t from "tap";
import { levelOf } from "../../bench/check/findings.js";
import { judge } from "../../bench/check/index.js";
import { verdictOf } from "../../bench/check/judge/verdict.js";
import { present } from "../../bench/check/report/present.js";
import { toTerminal } from "../../bench/report/terminal.js";
import { assertKnown, KNOWN } from "../support/known-programs.js";
import { seeded } from "../support/lines.js";
import { openRecording, outputOf, versionOf } from "../support/recordings.js";

const SHOWN = { words: "COMMAND", input: "" };

t.test("each known program gets its true findings", async (t) => {
  for (const program of KNOWN) {
    const { version, observed } = openRecording(program);
    t.equal(
      version,
      versionOf(program),
      `${program.name} and the code that ran it are as recorded; if not, npm run test:record`,
    );
    assertKnown(t, program, judge(observed, SHOWN));
  }
});

const open = (name) => openRecording(KNOWN.find((program) => program.name === name)).observed;
const ended = (change) => (run) => ({ end: { ...run.end, ...change } });
const spliced = (removed, added) => (run, random) => {
  const { start } = run.output;
  const at = random.int(1, start.length - 9);
  return {
    output: outputOf(
      Buffer.concat([start.subarray(0, at), Buffer.from(added), start.subarray(at + removed)]),
    ),
  };
};

/** Ways for a run to go wrong, whatever its reader did. */
const FOR_ANY = {
  "never ends": () => ({ end: undefined }),
  "meets the memory cap": () => ({ end: undefined, cap: "memory" }),
  "meets the disk cap": () => ({ end: undefined, cap: "disk" }),
};
const FOR_LEAVING = {
  aborts: ended({ status: null, signal: "SIGSEGV" }),
};
const FOR_STAYING = {
  ...FOR_LEAVING,
  "has another status": ended({ status: 77 }),
  "is killed": ended({ status: null, signal: "SIGTERM" }),
  "leaves the output open": ended({ heldOpen: true }),
  "loses its end": spliced(Infinity, ""),
  "loses its middle": spliced(7, ""),
  "has a wrong byte": spliced(1, "\x01"),
  "repeats itself": spliced(0, "again"),
  "prints nothing": () => ({ output: outputOf("") }),
  crashes: () => ({ errors: outputOf("Error: something new\n    at main (/cli.js:1:2)\n") }),
};

t.test(
  "a run that is spoilt in any way is a finding, and never passes or goes untested",
  async (t) => {
    const random = seeded(19);
    const missed = [];
    let tried = 0;
    for (const name of [
      "lessons/14-exit-cuts-output.js cured on node20",
      "lessons/17-prompt-filter.js cured on node20",
      "cures.mjs out-of-order cured on node",
      "cures.mjs wrong-bytes cured on node",
    ]) {
      const observed = open(name);
      for (const experiment of observed.plan) {
        const { id, title, reader } = experiment;
        const run = observed.runs[id];
        if (!run || reader === "terminal" || reader === "no input") continue;
        const spoilers = {
          ...FOR_ANY,
          ...{ late: FOR_STAYING, input: FOR_STAYING, leaves: FOR_LEAVING }[reader],
        };
        for (const [how, spoil] of Object.entries(spoilers)) {
          const { findings } = verdictOf(experiment, observed, { ...run, ...spoil(run, random) });
          tried++;
          if (findings.every((finding) => levelOf(finding.name) === "note"))
            missed.push(`${name}, ${title}: ${how}`);
        }
      }
    }
    t.strictSame(missed, []);
    t.ok(tried > 200);
  },
);

function reportOn(name, facts) {
  const samples = [{ round: 0, ...judge(open(name), SHOWN) }];
  const result = {
    name,
    command: name,
    state: "ok",
    samples,
    facts: { strict: false, ignored: [], ...facts },
  };
  const run = {
    machine: { cpu: "A CPU", cores: 2, system: "Linux" },
    software: [],
    settings: {},
    load: {},
    notes: [],
    complete: true,
    started: 0,
    cases: [result],
  };
  return toTerminal(present(run), { colour: false }).trimEnd();
}

t.test("the report", async (t) => {
  const notes = "cases/colour.mjs on node";
  t.match(
    reportOn(notes, { strict: true }),
    /^No faults in \d+ experiments: .*\nNote terminal-codes: .*\nNote ignores-write-error: .*\nno faults$/,
  );
  t.match(reportOn(notes, { failOn: ["terminal-codes"] }), /\nfaults: terminal-codes$/);
  t.ok(
    reportOn("lessons/16-non-blocking-pipe.js on node20").split("\n").length <= 10,
    "a warning is short",
  );
  t.match(
    reportOn("cases/clear-line.mjs on node"),
    /^Even into a file, it ends with status 1: TypeError/,
  );
  t.match(
    reportOn("cases/deno-script.ts on itself"),
    /Cured by.*\ndeno run --preload=\S+register.js .*141.*register\/finish/s,
  );
  t.match(reportOn("cases/fsync.mjs on node"), "Not cured by yes-ports/register");
  t.match(reportOn("cases/slow-stdin.mjs on node"), "Cure (not tried)");
  t.match(reportOn("cases/daemon-holds-pipe.mjs on node"), "Cure (not tried): Give a helper");
  const { experiments } = judge(open("cases/short-write-ignored.mjs on node"), {
    ...SHOWN,
    isUnbufferedPython: true,
  });
  t.strictSame(
    experiments
      .filter(({ findings }) => findings[0]?.cause === "unbuffered-python")
      .map(({ id }) => id),
    ["late-non-blocking-pipe"],
  );
  t.match(
    reportOn("cases/print-loop.py on python"),
    /BrokenPipeError.*signal\.SIGPIPE.*\nfaults: crash-on-close$/s,
  );
});

t.test("advice follows the evidence", async (t) => {
  const failOn = ["held-output", "waits-for-input", "fails-when-non-blocking"];
  for (const [name, said, unsaid] of [
    ["bun-mixed.js on bun", /in another order/, /buffer/],
    ["imports-process.mjs on node", /importing "node:process".*yes-ports\/stdin/, /write the rest/],
    ["read-all.cjs on node", /A read found no input yet.*yes-ports\/stdin/, /node:process/],
    ["dev-stdin.cjs on node", /opened \/dev\/stdin by name/, /decoder/],
    ["deadline.cjs on node", /No timer can tell/, /yes-ports\/stdin/],
    ["three-questions.cjs on node", /the run with all its input at once lost output/, /With input/],
    ["json-lines.mjs on node", /U\+2028.*yes-ports\/stdin/, /\/dev\/stdout/],
    ["held-line.pl on perl", /Flush after each line/, /is a terminal|JavaScript/],
    ["xor-per-read.pl on perl", /depends on how its input arrives/, /buffer|JavaScript/],
    ["optional-input.cjs on node", /only when a flag/, /Flush/],
    ["spins-on-eagain.pl on perl", /Only a non-blocking pipe showed this/, /reader of a socket/],
    ["json-then-exit.mjs on node", /reader of a non-blocking pipe/, /Only a non-blocking/],
    ["drops-when-slow.pl on perl", /do not show the cause/, /cmp/],
    [
      "file-or-pipe.py on python",
      /With a pipe as its stdout, it prints something else/,
      /wrong-bytes/,
    ],
  ]) {
    const report = reportOn(`cases/${name}`, {
      failOn: /imports/.test(name) ? [] : failOn,
    }).replace(/\s+/g, " ");
    t.match(report, said);
    t.notMatch(report, unsaid);
  }
});

t.test("a cure is no cure unless the command still works, and its costs are told", async (t) => {
  const observed = open("cases/json-then-exit.mjs on node");
  const cureWith = (change) =>
    judge({ ...observed, trials: { ...observed.trials, ...change } }, SHOWN).experiments[0]
      .findings[0].cure;
  const { register } = observed.trials.tried;
  t.match(cureWith({}), { state: "cured", line: /^NODE_OPTIONS=.*register.js/ });
  const hung = open("cases/drain-never-comes.mjs on node");
  const runs = { ...hung.runs, "full-disk": { ...hung.runs["full-disk"], end: undefined } };
  const rows = judge({ ...hung, runs }, SHOWN).experiments.filter(
    ({ findings }) => findings[0]?.name === "hangs",
  );
  t.strictSame(
    [rows[0], rows.at(-1)].map(({ findings }) => findings[0].cure.state),
    ["cured", "not tried"],
    "a cure for a late reader says nothing of a full disk",
  );
  t.match(cureWith({ handles: ["SIGTERM"] }).costs.join(), "blocks-signals");
  t.match(
    cureWith({
      tried: { register: { ...register, file: { ...register.file, output: outputOf("") } } },
    }),
    { state: "not cured" },
  );
  t.match(cureWith({ kinds: [], isDeno: true, tried: {} }), {
    state: "not tried",
    why: /deno run/,
  });
});
