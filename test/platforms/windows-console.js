// What the Windows builds show on a console, and what they read from one.
import { setTimeout as delay } from "node:timers/promises";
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

  // On Node and Deno, a blocking read gets the console's code page, so only ASCII is typed for it.
  const run = onConsole(`${runtime} project/test/fixtures/stdin/typed.mjs`);
  for (const [prompt, answer] of [
    [/first\?/, "hello\r"],
    [/second\?/, "héllo\r"],
  ]) {
    await until(() => run.shown(prompt).length > 0 || run.hasEnded(), prompt).catch(() => {});
    // Wine takes over the terminal only when the read begins, and until then Enter is not seen.
    await delay(1000);
    run.child.stdin.write(answer);
  }
  await until(run.hasEnded, "its end", 10).catch(run.stop);
  const ok =
    run.shown(/\[h\S*llo\]/g).join() === "[hello],[h%C3%A9llo]" && run.child.exitCode === 0;
  report(ok, `${name}, stdin`, run);
}
