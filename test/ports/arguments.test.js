// The command line on real runtimes. unit/arguments.test.js has all the cases.
// Needs Linux: GNU yes, and /proc for arguments that are not UTF-8
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { CASES, GNU_OUTCOMES, outcomeFor } from "../support/argument-cases.js";
import { needs } from "../support/needs.js";
import { enginesOf, PORTS } from "../support/ports.js";
import { ROOT, scratch } from "../support/project.js";
import { everyNth, FULL, onePerRuntime } from "../support/sampling.js";
import { shell } from "../support/shell.js";

const cwd = scratch();
const file = join(cwd, "bytes");

/** The arguments reach the program through a file, because Node cannot pass on any byte. */
async function outcome(argv, { args, posix, bytes }) {
  writeFileSync(file, args.map((arg) => `${arg}\0`).join(""), "latin1");
  const script = `mapfile -d '' args <bytes; rm bytes
    "$@" "\${args[@]}" | head -c ${bytes} >bytes; exit \${PIPESTATUS[0]}`;
  const env = posix ? { POSIXLY_CORRECT: "" } : {};
  const { status, stderr } = await shell(script, argv, { cwd, env, encoding: "latin1" });
  const stdout = readFileSync(file);
  rmSync(file);
  return outcomeFor(status, stdout, stderr);
}

t.test("the recorded outcomes are GNU's", needs("GNU yes"), async (t) => {
  const { RECORD_GNU } = process.env;
  const indices = everyNth([...CASES.keys()], RECORD_GNU ? 1 : 4);
  const outcomes = [];
  for (const i of indices) outcomes.push(await outcome(["yes"], CASES[i]));
  if (RECORD_GNU) {
    writeFileSync(join(ROOT, "test/fixtures/gnu-outcomes.json"), JSON.stringify(outcomes));
  }
  t.strictSame(
    outcomes,
    indices.map((i) => GNU_OUTCOMES[i]),
  );
});

for (const [index, one] of CASES.entries()) {
  if (!one.sampled || !(FULL || one.telling)) continue;
  const { args, posix } = one;
  t.test(one.title, async (t) => {
    const damaged = args.some((arg) => Buffer.from(arg, "latin1").toString().includes("\ufffd"));
    for (const [i, port] of onePerRuntime(
      PORTS,
      2 * index,
      ({ name }) => one.telling === "lossy" && name === "deno without FFI",
    ).entries()) {
      const { name, argv } = port;
      const engine = enginesOf(port).at((index + i) % enginesOf(port).length);
      // With no option before it, a leading -- is the one that Bun drops.
      const ours = engine === "auto" || args[0] === "--" ? argv : [...argv, `--engine=${engine}`];
      const exact = !damaged && !posix && !args.some((arg) => arg.endsWith("\r"));
      if (name !== "deno without FFI" || exact) {
        t.strictSame(await outcome(ours, one), GNU_OUTCOMES[index], `${name}, ${engine}`);
      } else if (damaged) {
        t.match(
          await outcome(ours, one),
          [1, /./, /bytes are lost: Deno needs --allow-ffi\n$/],
          name,
        );
      }
    }
  });
}

t.test("our own options", async (t) => {
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  for (const { argv } of onePerRuntime(PORTS, 1)) {
    const run = (words) => shell(`"$@" ${words} | head -30; exit \${PIPESTATUS[0]}`, argv);
    t.match(await run("--version"), { status: 0, stdout: `yes (yes-ports) ${version}\n` });
    t.match(await run("--help"), { status: 0, stdout: /--engine=NAME.*--explain/s });
    t.match(await run("--engine=turbo"), {
      status: 1,
      stderr: /^yes: invalid argument 'turbo' for '--engine'\n.*'zero-copy'/s,
    });
    t.match(await run("--engine"), {
      status: 1,
      stderr: "yes: option '--engine' requires an argument",
    });
    t.match(await run("--explain=1"), {
      status: 1,
      stderr: "yes: option '--explain' doesn't allow an argument",
    });
    t.match(await run("a --engine sync -- --explain"), { stdout: /^a --explain\n/, stderr: /^$/ });
    t.match(await shell('"$@" --help >/dev/full', argv), {
      status: 1,
      stderr: "yes: write error: No space left on device\n",
    });
  }
});
