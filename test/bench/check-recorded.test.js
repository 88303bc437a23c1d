// Verdicts on recordings of real runs.
import t from "tap";
import { levelOf } from "../../bench/check/findings.js";
import { MARKS } from "../../bench/check/judge/marks.js";
import { verdictOf } from "../../bench/check/judge/verdict.js";
import { planFor } from "../../bench/check/plan.js";
import { present } from "../../bench/check/report/present.js";
import { toTerminal } from "../../bench/report/terminal.js";
import { assertKnown, KNOWN, knownAs } from "../support/known-programs.js";
import { seeded } from "../support/lines.js";
import { ROOT } from "../support/project.js";
import { openRecording, outputOf, reportOf, versionOf } from "../support/recordings.js";

t.test("each known program gets its true findings", async (t) => {
  for (const program of KNOWN) {
    const { version, observed } = openRecording(program);
    t.equal(
      version,
      versionOf(program),
      `${program.name} is as recorded; if not, npm run test:record -- '${program.name}'`,
    );
    const planned = observed.plan.length > 0 ? planFor(observed) : [];
    t.strictSame(
      planned.filter(({ reader }) => !observed.plan.some((old) => old.reader === reader)),
      [],
      "its recording has every kind of experiment that is planned today",
    );
    assertKnown(t, program, reportOf(observed));
  }
});

const open = (name) => openRecording(knownAs(name)).observed;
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

function reportOn(name, facts, full = false) {
  const samples = [{ round: 0, ...reportOf(open(name)) }];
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
  return toTerminal(present(run), { colour: false, full }).trimEnd();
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
    /Cured by.*\nYES_PORTS=.+; deno run --preload="\$YES_PORTS\S+register.js" .*141.*register\/finish/s,
  );
  t.match(reportOn("cases/fsync.mjs on node"), "Not cured by yes-ports/register");
  t.match(reportOn("cases/slow-stdin.mjs on node"), "Cure (not tried)");
  t.match(reportOn("cases/daemon-holds-pipe.mjs on node"), "Cure (not tried): Give a helper");
  const { experiments } = reportOf({
    ...open("cases/short-write-ignored.mjs on node"),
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
    ["timer-outlives-input.mjs on bun", /read to the end.*a timer, a server's handle/, /register/],
    ["listener-swallows.mjs on node", /Not cured.*that listener, which must end/, /141/],
    ["flush-deadline.mjs on node", /Cured by/, /141|register\/finish/],
    ["optional-input.cjs on node", /only when a flag/, /Flush/],
    ["spins-on-eagain.pl on perl", /Only a non-blocking pipe showed this/, /reader of a socket/],
    ["json-then-exit.mjs on node", /reader of a non-blocking pipe/, /Only a non-blocking/],
    ["child-first.py on python", /Flush stdout before starting a child/, /stderr/],
    ["fork-twice.py on python", /Flush stdout before fork/, /do not show/],
    ["drops-alike-lines.pl on perl", /A run of bytes is missing/, /last write|last one/],
    ["drops-when-slow.pl on perl", /A run of bytes is missing/, /cmp/],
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
  const cureWith = (change) => reportOf({ ...observed, ...change }).experiments[0].findings[0].cure;
  const { inside, trials } = observed;
  const { register } = trials;
  t.match(cureWith({}), { state: "cured", line: /^NODE_OPTIONS=.*register.js/ });
  const hung = open("cases/drain-never-comes.mjs on node");
  const runs = { ...hung.runs, "full-disk": { ...hung.runs["full-disk"], end: undefined } };
  const rows = reportOf({ ...hung, runs }).experiments.filter(
    ({ findings }) => findings[0]?.name === "hangs",
  );
  t.strictSame(
    [rows[0], rows.at(-1)].map(({ findings }) => findings[0].cure.state),
    ["cured", "not tried"],
    "a cure for a late reader says nothing of a full disk",
  );
  t.match(cureWith({ inside: { ...inside, handles: ["SIGTERM"] } }).costs.join(), "blocks-signals");
  t.match(
    cureWith({
      trials: { register: { ...register, file: { ...register.file, output: outputOf("") } } },
    }),
    { state: "not cured" },
  );
  t.match(cureWith({ inside: { ...inside, kinds: ["deno"], mayNotRead: true }, trials: {} }), {
    state: "not tried",
    why: /--allow-read/,
  });
});

t.test("only the user's own terminal is told this project's folder", async (t) => {
  const name = "cases/json-then-exit.mjs on node";
  const folder = ROOT.slice(0, -1);
  t.notMatch(JSON.stringify(reportOf(open(name))), folder);
  t.notMatch(reportOn(name, {}, true), folder);
  t.match(reportOn(name), folder);
});

/** For each mark of damage, a program whose fault is missed without it. */
const NEEDED_BY = {
  endsInMidLine: "matches-then-exit.mjs on node",
  brokenCharacter: "splits-with-clock.mjs on node",
  wrongLength: "tokens-then-exit.mjs on node",
  repeatedLine: "resends-when-slow.pl on perl",
  missingEnd: "total-then-exit.mjs on node",
  fewerLines: "drops-alike-lines.pl on perl",
  onlyLoses: "drops-when-slow.pl on perl",
  changedValue: "counts-per-read.pl on perl",
};

t.test("every mark of damage is needed by a recorded program", async (t) => {
  t.strictSame(Object.keys(NEEDED_BY), Object.keys(MARKS));
  const showsDamage = (observed) =>
    reportOf(observed).experiments.some(({ findings }) =>
      findings.some(({ name }) => name === "cut-output" || name === "wrong-bytes"),
    );
  for (const [mark, name] of Object.entries(NEEDED_BY)) {
    const observed = open(`cases/${name}`);
    t.ok(showsDamage(observed), `${name} shows damage`);
    const { restore } = t.capture(MARKS, mark, () => undefined);
    t.notOk(showsDamage(observed), `it is missed without ${mark}`);
    restore();
  }
});
