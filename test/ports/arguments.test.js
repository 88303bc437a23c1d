// The command line, against the system's GNU yes.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { stopAll } from "../../bench/run/processes.js";
import { findGnuYes } from "../../bench/run/programs.js";
import { seeded, textOf } from "../support/lines.js";
import { PORTS } from "../support/ports.js";
import { ROOT, scratch } from "../support/project.js";
import { shell } from "../support/shell.js";

const gnu = await findGnuYes();
await stopAll();
t.equal(gnu.name, "GNU yes", "GNU yes is installed");

const folder = scratch();
let serial = 0;

/** Arguments are strings of one character per byte, and reach the program through a file. */
async function outcome(argv, args, { env, name = "" } = {}) {
  const file = join(folder, `${serial++}`);
  writeFileSync(file, args.map((arg) => `${arg}\0`).join(""), "latin1");
  const bytes = 300_000 + 2.5 * args.join(" ").length;
  const script = `mapfile -d '' args <${file}
    (exec ${name} "$@" "\${args[@]}") | head -c ${Math.round(bytes)} >${file}; status=\${PIPESTATUS[0]}
    case $(head -1 ${file} | tr -d '\\0') in "Usage: yes"*) echo help ;; "yes ("*) echo version ;; *) cksum <${file} ;; esac
    rm ${file}; exit $status`;
  return shell(script, argv, { env, encoding: "latin1" });
}

const utf8 = (text) => Buffer.from(text).toString("latin1");
const WORDS = [
  ...[
    "",
    " ",
    "a",
    "a b",
    "y",
    "\n",
    "\t\r",
    "\\n",
    "%s",
    "$HOME",
    "'\"",
    "-",
    "--",
    "--",
    "---",
    "=",
    "run",
  ],
  ...["--help", "--h", "--hel", "--helps", "--version", "--v", "--ver=1", "--help=", "--=", "--=x"],
  ...[
    "-h",
    "-v",
    "-n",
    "-1",
    "-abc",
    "--e",
    "--eng=sync",
    "--ex",
    "--env-file=x",
    "--inspect",
    "--bun",
    "-e",
    "--watch",
  ],
  ...["é", "日本語", "🙂", "\ufeff", "\ufeffa", "e\u0301", "-é", "--é"].map(utf8),
];
const DAMAGED = [
  "\xff\xfe",
  "a\x80b",
  "\xc3",
  "\xed\xa0\x80",
  "\xc0\xaf",
  "-\xff",
  "--\xfe",
  utf8("\ufffd"),
];
const SIZES = [1024, 4096, 8192, 16_384, 32_768, 65_536, 131_072, 262_144, 1_048_576];
/** The kernel's limit on one argument, with its NUL. */
const LONGEST = 131_072;

/** Operands that make a line of exactly this many bytes. */
function operandsFor(lineBytes) {
  const operands = [];
  for (let left = lineBytes; left > 0; left -= LONGEST)
    operands.push(textOf(Math.min(left, LONGEST)));
  return operands;
}

const BYTES = Array.from({ length: 255 }, (_, i) => String.fromCharCode(i + 1));
const CASES = [
  [],
  [""],
  ["", ""],
  ["--"],
  ["--", "--"],
  ["--", "--help"],
  ["a", "--", "--", "b"],
  ["a", "--help"],
  ["--env-file=x"],
  ["\xff\xfe"],
  ["--", "\xff", ""],
  ["a\r", "\r", "\r\r"],
  ["--help\r"],
  ["--\r"],
  // Each byte alone, first and last: a runtime may trim or expand any of them.
  ["--", ...BYTES.flatMap((byte) => [byte, `${byte}a`, `a${byte}`])],
  ["--", ...BYTES.slice(0, 127).flatMap((byte) => [byte, `${byte}a`, `a${byte}`])],
  Array(20_000).fill("x"),
  // The kernel's limit on all arguments is 2 MiB, environment included.
  [...operandsFor(2_040_000), "\xff"],
  operandsFor(2_040_000),
  ...SIZES.flatMap((size) => [-1, 0, 1].map((step) => operandsFor(size + step))),
];
const random = seeded(1);
for (let i = 0; i < 70; i++) {
  const words = Array.from({ length: random.int(1, 4) }, () =>
    random.pick(random.next() < 0.12 ? DAMAGED : WORDS),
  );
  CASES.push(random.next() < 0.3 ? ["--", ...words] : words);
}

t.jobs = 2;
for (const [index, args] of CASES.entries()) {
  const env = index > 40 && index % 5 === 0 ? { POSIXLY_CORRECT: "" } : undefined;
  t.test(
    `${JSON.stringify(args).slice(0, 70)} (${args.join(" ").length + 1} bytes${env ? ", POSIX" : ""})`,
    async (t) => {
      const expected = await outcome([gnu.path], args, { env, name: "-a yes" });
      t.match(`${expected.status}`, /^(0|1|141)$/);
      const damaged = args.some((arg) => Buffer.from(arg, "latin1").toString().includes("\ufffd"));
      for (const [i, { name, ffi, argv }] of PORTS.entries()) {
        const engines = ["auto", "native", "sync", ...(ffi ? ["zero-copy"] : [])];
        const engine = engines[(index + i) % engines.length];
        // With no option before it, a leading -- is the one that Bun drops.
        const ours = engine === "auto" || args[0] === "--" ? argv : [...argv, `--engine=${engine}`];
        if (
          name !== "deno without FFI" ||
          (!damaged && !env && !args.some((arg) => arg.endsWith("\r")))
        ) {
          t.same(await outcome(ours, args, { env }), expected, `${name}, ${engine}`);
        } else if (damaged) {
          t.match(
            await outcome(ours, args),
            { status: 1, stderr: /bytes are lost: Deno needs --allow-ffi\n$/ },
            name,
          );
        }
      }
    },
  );
}

t.test("our own options", async (t) => {
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  for (const { argv } of PORTS) {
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
