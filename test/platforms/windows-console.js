// What the Windows builds show on a console, and then what they read from one.
import { until } from "../support/shell.js";
import { onConsole, RUNTIMES, report } from "./console.js";

for (const [name, [runtime, port]] of Object.entries(RUNTIMES)) {
  for (const [what, words] of [
    ["the library and register", "project/test/fixtures/library/accents.mjs"],
    ["the port", `project/${port} héllo`],
    ["its native engine", `project/${port} --engine=native héllo`],
  ]) {
    const run = onConsole(`${runtime} ${words}`);
    const shown = () => run.shown(/h\S{1,6}llo/g);
    await until(() => shown().length >= 4 || run.hasEnded(), what).catch(() => {});
    report(
      shown().length >= 4 && shown().every((word) => word === "héllo"),
      `${name}, ${what}`,
      run,
    );
    run.child.stdin.write("\x03");
    await until(run.hasEnded, "Ctrl-C", 5).catch(run.stop);
  }
}

await import("./windows-console-input.js");
