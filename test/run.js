// run.js [--full] [WORD]...: runs the tap files whose names hold a WORD, or all, several at once. The tap
// CLI is not used because it would inject NODE_OPTIONS into the programs under test.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

/** The tests spend much of their time waiting on a stalled reader, so there are more than cores. */
const AT_ONCE = Math.min(availableParallelism() + 2, 8);
/** These start first, so that none is left running alone at the end. */
const SLOW = /install|check|shootout|backpressure|posix|faults/;

const folder = fileURLToPath(new URL(".", import.meta.url));
const { values, positionals } = parseArgs({
  options: { full: { type: "boolean" } },
  allowPositionals: true,
});
// Only the portable tests can do without a POSIX shell.
const words = positionals.length === 0 && process.platform === "win32" ? ["portable"] : positionals;
const files = readdirSync(folder, { recursive: true })
  .filter((file) => file === "unit/all.js" || /^(?!unit).*\.test\.js$/.test(file))
  .filter((file) => words.length === 0 || words.some((word) => file.includes(word)))
  .sort((a, b) => SLOW.test(b) - SLOW.test(a) || a.localeCompare(b));

const totals = { pass: 0, fail: 0, skip: 0 };

async function run(file) {
  const needs = /^\/\/ Needs Linux: (.*)/m.exec(readFileSync(folder + file, "utf8"))?.[1];
  if (needs && process.platform !== "linux") {
    totals.skip++;
    return console.log(`skip   ${file} (needs Linux: ${needs})`);
  }
  const start = Date.now();
  const options = {
    env: { ...process.env, TAP_TIMEOUT: "3000", ...(values.full && { FULL_TESTS: "1" }) },
    maxBuffer: 2 ** 28,
  };
  const { error, stdout, stderr } = await new Promise((done) =>
    execFile(process.execPath, [folder + file], options, (error, stdout, stderr) =>
      done({ error, stdout, stderr }),
    ),
  );
  const summary = stdout.match(/^# \{ total: .*\}$/gm)?.at(-1) ?? "";
  const count = (kind) => Number(new RegExp(`${kind}: (\\d+)`).exec(summary)?.[1] ?? 0);
  const ok = !error && count("pass") > 0;
  totals.pass += count("pass");
  totals.skip += count("skip");
  totals.fail += ok ? 0 : Math.max(count("fail"), 1);
  if (!ok) console.log(stdout.replace(/^ *(ok |1\.\.|# Subtest|$).*\n/gm, ""), stderr);
  for (const [, name] of stdout.matchAll(/^ *ok \d+ - (.* # SKIP.*)/gm))
    console.log(`skip   ${name}`);
  const seconds = Math.round((Date.now() - start) / 1000);
  console.log(`${ok ? "ok    " : "FAILED"} ${file} (${count("pass")} in ${seconds} s)`);
}

const queue = files.values();
await Promise.all(
  Array.from({ length: AT_ONCE }, async () => {
    for (const file of queue) await run(file);
  }),
);

console.log(
  `${totals.pass} passed, ${totals.fail} failed${totals.skip ? `, ${totals.skip} skipped` : ""}`,
);
process.exitCode = totals.fail > 0 || totals.pass === 0 ? 1 : 0;
