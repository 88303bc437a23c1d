// set-up.js tests|portable|lint|packages: fetches what that needs into the clone. It needs no root.
import { spawnSync } from "node:child_process";
import { pathOf } from "./support/needs.js";
import { onlineEnv, ROOT, WINDOWS } from "./support/project.js";

const [purpose] = process.argv.slice(2);
const RUNTIMES = ["bun", "deno", "node20", "node26"];

const succeeds = (...script) =>
  spawnSync("sh", script, { cwd: ROOT, env: onlineEnv(), stdio: ["ignore", 2, 2] }).status === 0;

function fail(message) {
  console.error(message);
  process.exit(1);
}

function install(...script) {
  if (!succeeds(...script)) fail(`The set-up stopped, because ${script[0]} failed.`);
}

const usesShell = purpose === "tests" && !WINDOWS;
if (usesShell && !pathOf("bash")) fail("The tests need bash. `npm run test:portable` does not.");

install("scripts/install-packages.sh");
if (purpose === "lint") install("scripts/install-runtime.sh", "deno");
else if (purpose !== "packages") {
  if (WINDOWS) install("scripts/fetch-runtimes.sh", "windows", ".runtimes");
  else install("scripts/install-runtime.sh", ...RUNTIMES);
}
if (usesShell && !pathOf("pv") && !succeeds("scripts/install-pv.sh"))
  console.error("pv could not be fetched, so the tests that need it will be skipped.");
