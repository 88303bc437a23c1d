// The command is loaded with a dynamic import, so that missing libraries give advice instead of a
// stack trace.
import { BadInput, messageOf } from "./base/errors.js";

if (process.env.YES_PORTS_NOHUP) process.on("SIGHUP", () => {});
// A failed write of progress must not end the run and lose its results.
process.stderr.on("error", () => {});

try {
  const { compare } = await import("./cli/command.js");
  process.exitCode = await compare(process.argv.slice(2));
} catch (error) {
  const advice =
    Object(error).code === "ERR_MODULE_NOT_FOUND"
      ? "\nRun ./compare.sh in a checkout, or install with: npm install -g --install-links PATH"
      : "";
  console.error(`compare: ${messageOf(error)}${advice}`);
  process.exitCode = error instanceof BadInput ? 2 : 1;
}
// An interrupted sample may still be waiting on a timer, so the process exits once the output is
// delivered.
process.stderr.write("", () => process.exit());
