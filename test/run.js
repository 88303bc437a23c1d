// run.js [--full] [--require-programs] [WORD]...: runs the tap files whose names hold a WORD, or all,
// several at once. The tap CLI is not used because it would inject NODE_OPTIONS into the programs under test.
// With --require-programs, a test that is skipped for a missing program counts as failed.
//
// A test file can declare these things, each in a comment line of its own:
//   "Needs Linux: WHY" skips it on other systems.
//   "Runs alone: WHY" runs it with no other file beside it. That is for a file that takes a gigabyte
//   of memory, or dozens of processes. The other cores idle meanwhile, so keep such a file short.
//   "Runs alone in a full run: WHY" does the same, but only under --full.
import { execFile } from "node:child_process";
import { existsSync, fstatSync, fsyncSync, readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { ENV, NODE26, WINDOWS } from "./support/project.js";
import { packagesOf } from "./support/system-programs.js";

/** The tests spend much of their time waiting on a stalled reader, so there are more than cores. */
const AT_ONCE = Math.min(availableParallelism() + 2, 8);
/** Files with these words in their names start first, in this order, so that none is left alone at the end. */
const LONGEST_FIRST = [
  "bench/lines",
  "check",
  "course",
  "backpressure",
  "exercise",
  "reproduce",
  "replay",
  "shootout",
  "install",
  "guard",
  "pipes",
  "engines",
  "bench/",
];

function placeOf(file) {
  const place = LONGEST_FIRST.findIndex((word) => file.includes(word));
  return place < 0 ? LONGEST_FIRST.length : place;
}

const folder = fileURLToPath(new URL(".", import.meta.url));
const { values, positionals } = parseArgs({
  options: { full: { type: "boolean" }, "require-programs": { type: "boolean" } },
  allowPositionals: true,
});
// Only the portable tests can do without a POSIX shell.
const words = positionals.length === 0 && WINDOWS ? ["portable"] : positionals;
const files = readdirSync(folder, { recursive: true })
  .map((file) => file.replaceAll("\\", "/"))
  .filter((file) => file === "unit/all.js" || /^(?!unit).*\.test\.js$/.test(file))
  .filter((file) => words.length === 0 || words.some((word) => file.includes(word)))
  .flatMap((file) => (file === "unit/all.js" ? [`${file} bench`, `${file} shared`] : file))
  .sort()
  .sort((a, b) => placeOf(a) - placeOf(b));

const totals = { pass: 0, fail: 0, skip: 0 };
const missingPrograms = new Set();
const running = new Set();
// A test file that is told to end stops its own programs.
process.prependListener("exit", () => {
  for (const child of running) child.kill();
});

/** The name of a file may be followed by an argument for it. */
function argvOf(file) {
  const [name, ...args] = file.split(" ");
  return [folder + name, ...args];
}

/** Returns the reason that the file gives after this marker, if it has the marker. */
const declared = (file, marker) =>
  new RegExp(`^// ${marker}: (.*)`, "m").exec(readFileSync(argvOf(file)[0], "utf8"))?.[1];

const runsAlone = (file) =>
  declared(file, "Runs alone") || (values.full && declared(file, "Runs alone in a full run"));

/** A log is flushed to the disk, so that it names what was running even if the machine goes down. */
function announce(file) {
  console.log(`start  ${file}`);
  if (fstatSync(1).isFile()) fsyncSync(1);
}

/**
 * Node 26 loads tap a third sooner than Node 20. The unit tests need no set-up, so they use the Node
 * that is there, and so does a full run.
 */
const nodeFor = (file) =>
  values.full || file.startsWith("unit/") || !existsSync(NODE26) ? process.execPath : NODE26;

function execute(file) {
  const env = { ...ENV, TAP_TIMEOUT: "3000", FULL_TESTS: values.full ? "1" : undefined };
  const options = { env, maxBuffer: 2 ** 28 };
  return new Promise((done) => {
    const child = execFile(nodeFor(file), argvOf(file), options, (error, stdout, stderr) => {
      running.delete(child);
      done({ error, stdout, stderr });
    });
    running.add(child);
  });
}

/** Names the tests that a file skipped. Returns how many of them count as failed. */
function reportSkips(stdout) {
  let refused = 0;
  for (const [, name, reason] of stdout.matchAll(/^ *ok \d+ - (.*) # SKIP ?(.*)/gm)) {
    const programs = /^missing: (.*)/.exec(reason)?.[1].split(", ");
    for (const program of programs ?? []) missingPrograms.add(program);
    const fails = programs && values["require-programs"];
    if (fails) refused++;
    console.log(`${fails ? "FAILED" : "skip  "} ${name} (${reason})`);
  }
  return refused;
}

async function run(file) {
  const needs = declared(file, "Needs Linux");
  if (needs && process.platform !== "linux") {
    totals.skip++;
    return console.log(`skip   ${file} (needs Linux: ${needs})`);
  }
  if (values.full) announce(file);
  const start = Date.now();
  const { error, stdout, stderr } = await execute(file);
  const summary = stdout.match(/^# \{ total: .*\}$/gm)?.at(-1) ?? "";
  const count = (kind) => Number(new RegExp(`${kind}: (\\d+)`).exec(summary)?.[1] ?? 0);
  const ok = !error && count("pass") + count("skip") > 0;
  if (!ok) console.log(stdout.replace(/^ *(ok |1\.\.|# Subtest|$).*\n/gm, ""), stderr);
  const refused = reportSkips(stdout);
  totals.pass += count("pass");
  totals.skip += Math.max(count("skip") - refused, 0);
  totals.fail += refused + (ok ? 0 : Math.max(count("fail"), 1));
  const seconds = Math.round((Date.now() - start) / 1000);
  console.log(`${ok && !refused ? "ok    " : "FAILED"} ${file} (${count("pass")} in ${seconds} s)`);
}

const queue = files.filter((file) => !runsAlone(file)).values();
await Promise.all(
  Array.from({ length: AT_ONCE }, async () => {
    for (const file of queue) await run(file);
  }),
);
for (const file of files.filter(runsAlone)) await run(file);

if (files.length === 0) console.log(`No test file has ${words.join(" or ")} in its name.`);
if (missingPrograms.size > 0) {
  const programs = [...missingPrograms].sort();
  console.log(`Some tests did not run, because these programs are missing: ${programs.join(", ")}`);
  console.log(`On Debian, get them all as root with: apt-get install ${packagesOf(programs)}`);
}
console.log(
  `${totals.pass} passed, ${totals.fail} failed${totals.skip ? `, ${totals.skip} skipped` : ""}`,
);
process.exitCode = totals.fail > 0 || totals.pass + totals.skip === 0 ? 1 : 0;
