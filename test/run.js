// run.js [WORD]...: runs the tap files whose names hold a WORD, or all. One at a time, because
// some need a reader that is really fast. The tap CLI would inject NODE_OPTIONS into the ports.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL(".", import.meta.url));
const words = process.argv.slice(2);
const files = readdirSync(folder, { recursive: true })
  .filter((file) => file.endsWith(".test.js"))
  .filter((file) => words.length === 0 || words.some((word) => file.includes(word)))
  .sort();

const totals = { pass: 0, fail: 0, skip: 0 };
for (const file of files) {
  const start = Date.now();
  const { status, signal, stdout, stderr } = spawnSync(process.execPath, [folder + file], {
    encoding: "utf8",
    env: { ...process.env, TAP_TIMEOUT: "900" },
    maxBuffer: 2 ** 28,
  });
  const summary = stdout.match(/^# \{ total: .*\}$/gm)?.at(-1) ?? "";
  const count = (kind) => Number(new RegExp(`${kind}: (\\d+)`).exec(summary)?.[1] ?? 0);
  const ok = status === 0 && count("pass") > 0;
  totals.pass += count("pass");
  totals.skip += count("skip");
  totals.fail += ok ? 0 : Math.max(count("fail"), 1);
  if (!ok) console.log(stdout.replace(/^ *(ok |1\.\.|# Subtest|$).*\n/gm, ""), stderr);
  console.log(
    `${ok ? "ok    " : "FAILED"} ${file} (${count("pass")} in ${Math.round((Date.now() - start) / 1000)} s)`,
  );
  if (signal === "SIGINT") break;
}

console.log(
  `${totals.pass} passed, ${totals.fail} failed${totals.skip ? `, ${totals.skip} skipped` : ""}`,
);
process.exitCode = totals.fail > 0 || totals.pass === 0 ? 1 : 0;
