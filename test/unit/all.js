// Runs every unit test in this one process, and lets none of them start another.
import childProcess from "node:child_process";
import { readdirSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";

function refuse() {
  throw new Error("a unit test may not start a process");
}
childProcess.ChildProcess.prototype.spawn = refuse;
Object.assign(childProcess, { spawnSync: refuse, execSync: refuse, execFileSync: refuse });
syncBuiltinESMExports();

const files = readdirSync(new URL(".", import.meta.url)).filter((file) => /\.test\.js$/.test(file));
await Promise.all(files.map((file) => import(`./${file}`)));
