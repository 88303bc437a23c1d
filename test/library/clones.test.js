// Small clones of GNU's filters print GNU's bytes for awkward input.
// Needs Linux: GNU's own filters, to compare with
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { RUNTIMES } from "../support/library.js";
import { seeded } from "../support/lines.js";
import { ROOT, scratch } from "../support/project.js";
import { everyNth } from "../support/sampling.js";
import { shell } from "../support/shell.js";

const clone = (name) => join(ROOT, `test/fixtures/stdin/clones/${name}.mjs`);

/** Each is GNU's command, the clone, and the arguments that both take. */
const TOOLS = [
  ["cut -f", clone("cut"), "2"],
  ["uniq -c", clone("uniq")],
  ["tac", clone("tac")],
  ["head -n", clone("head"), "3"],
  ["grep -Fz", clone("grep"), "J"],
];

const SHEET = "1\tJosé\n1\tJosé\n1\tJosè\n\nno tab\n2\tZoë\tx\n";
const random = seeded(1);
const INPUTS = {
  CRLF: SHEET.replaceAll("\n", "\r\n"),
  "lone CR": SHEET.replaceAll("\n", "\r"),
  "no last newline": `${SHEET}2\tZoë\tx`,
  "Latin-1": Buffer.from(SHEET, "latin1"),
  "UTF-16": Buffer.from(`\ufeff${SHEET}`, "utf16le"),
  binary: Buffer.from(Array.from({ length: 200_000 }, () => random.int(0, 255))),
  "NUL separators": SHEET.replaceAll("é\n", "é\0"),
  "byte order mark": `\ufeff${SHEET}`,
  empty: "",
};
const WAYS = { "a file": '"$@" "$FILE"', stdin: 'cat "$FILE" | "$@"' };

const folder = scratch();
for (const [name, bytes] of Object.entries(INPUTS)) writeFileSync(join(folder, name), bytes);
const CASES = Object.keys(INPUTS).flatMap((input) => Object.keys(WAYS).map((way) => [input, way]));

t.jobs = 2;
for (const [i, [gnu, file, ...args]] of TOOLS.entries()) {
  t.test(gnu, async (t) => {
    for (const [turn, { name, argv }] of RUNTIMES.entries()) {
      const permission = name === "deno" ? [`--allow-read=${folder}`] : [];
      // Between them, the tools meet every case on every runtime.
      for (const [input, way] of everyNth(CASES, TOOLS.length, turn + i)) {
        const options = { env: { LC_ALL: "C", FILE: join(folder, input) }, encoding: "latin1" };
        t.strictSame(
          await shell(WAYS[way], [...argv, ...permission, file, ...args], options),
          await shell(WAYS[way], [...gnu.split(" "), ...args], options),
          `${name}, ${input}, from ${way}`,
        );
      }
    }
  });
}
