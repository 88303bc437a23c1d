// all.js [bench|shared]: runs the unit tests in this one process, and lets none of them start another.
// The runner gives each half a core: the tests that import from bench/, and the rest.
import childProcess from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";

function refuse() {
  throw new Error("a unit test may not start a process");
}
childProcess.ChildProcess.prototype.spawn = refuse;
Object.assign(childProcess, { spawnSync: refuse, execSync: refuse, execFileSync: refuse });
syncBuiltinESMExports();

const [half] = process.argv.slice(2);
const halfOf = (file) =>
  readFileSync(file, "utf8").includes('"../../bench/') ? "bench" : "shared";
const files = readdirSync(new URL(".", import.meta.url))
  .filter((name) => name.endsWith(".test.js"))
  .map((name) => new URL(name, import.meta.url))
  .filter((file) => !half || halfOf(file) === half);
await Promise.all(files.map((file) => import(file)));
