// What the Windows builds read from a console.
import { setTimeout as delay } from "node:timers/promises";
import { until } from "../support/shell.js";
import { onConsole, RUNTIMES, report } from "./console.js";

for (const [name, [runtime]] of Object.entries(RUNTIMES)) {
  for (const [what, calls, answers, expected] of [
    [
      "blocking, awaited, and then Ctrl-Z",
      "blocking awaited awaited",
      ["hello", "héllo", "\x1a"],
      /^\[hello\],\[h%C3%A9llo\],\[undefined\]$/,
    ],
    // On Node and Deno, a blocking read gets the console's code page.
    ["a blocking read of é", "blocking", ["héllo"], /^\[(h%C3%A9llo|use%20for%20await)\]$/],
  ]) {
    const run = onConsole(`${runtime} project/test/fixtures/stdin/typed.mjs ${calls}`);
    for (const [turn, answer] of answers.entries()) {
      const prompt = new RegExp(`question${turn}\\?`);
      await until(() => run.shown(prompt).length > 0 || run.hasEnded(), prompt).catch(() => {});
      // Wine takes over the terminal only when the read begins, and until then Enter is not seen.
      await delay(1000);
      run.child.stdin.write(`${answer}\r`);
    }
    await until(run.hasEnded, "its end", 10).catch(run.stop);
    // Under Wine, Bun also prints a warning that has "fd 64[handle]" in it.
    const ok = expected.test(run.shown(/(?<!\d)\[[\w%]+\]/g).join()) && run.child.exitCode === 0;
    report(ok, `${name}, ${what}`, run);
  }
}
