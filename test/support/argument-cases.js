// Command lines to try against GNU yes. An argument is a string of one character per byte.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { seeded, textOf } from "./lines.js";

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

const LONGEST_TEXT = textOf(LONGEST);

/** Operands that make a line of exactly this many bytes. */
function operandsFor(lineBytes) {
  const operands = [];
  for (let left = lineBytes; left > 0; left -= LONGEST)
    operands.push(left < LONGEST ? textOf(left) : LONGEST_TEXT);
  return operands;
}

const BYTES = Array.from({ length: 255 }, (_, i) => String.fromCharCode(i + 1));
const LISTS = [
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
];
const RUNTIME_TRAPS = LISTS.length;
LISTS.push(...SIZES.flatMap((size) => [-1, 0, 1].map((step) => operandsFor(size + step))));
const random = seeded(1);
for (let i = 0; i < 70; i++) {
  const words = Array.from({ length: random.int(1, 4) }, () =>
    random.pick(random.next() < 0.12 ? DAMAGED : WORDS),
  );
  LISTS.push(random.next() < 0.3 ? ["--", ...words] : words);
}

/** `sampled` cases run on every port too: all that a runtime may spoil, and some of the rest. */
export const CASES = LISTS.map((args, index) => {
  const posix = index > 40 && index % 5 === 0;
  const lineBytes = args.join(" ").length + 1;
  return {
    args,
    posix,
    sampled: index < RUNTIME_TRAPS || index % 8 === 0,
    /** The fewest that show each thing that a runtime may spoil. */
    telling: [0, 2, 4, 8, 10, 11, 14, 17].includes(index) && (index === 10 ? "lossy" : true),
    /** How much of the output is compared. */
    bytes: Math.round(300_000 + 2.5 * lineBytes),
    title: `${JSON.stringify(args).slice(0, 70)} (${lineBytes} bytes${posix ? ", POSIX" : ""})`,
  };
});

/** In the form of gnu-outcomes.json. Help and version texts are our own, so only their kind counts. */
export function outcomeFor(status, stdout, stderr) {
  const start = stdout.toString("latin1", 0, 10);
  const hash = createHash("sha256").update(stdout).digest("hex").slice(0, 16);
  return [
    status,
    start === "Usage: yes" ? "help" : start.startsWith("yes (") ? "version" : hash,
    stderr,
  ];
}

/** What GNU yes did with each case. ports/arguments.test.js holds the file to the installed GNU. */
export const GNU_OUTCOMES = JSON.parse(
  readFileSync(new URL("../fixtures/gnu-outcomes.json", import.meta.url), "utf8"),
);
