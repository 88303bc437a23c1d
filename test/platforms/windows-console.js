// What the Windows builds show on a console. scripts/platforms/windows.sh runs this beside Wine.
import { stripVTControlCharacters } from "node:util";
import { launch, until } from "../support/shell.js";

const RUNTIMES = {
  node20: ["node20/bin/node.exe", "node/yes.js"],
  node26: ["node26/bin/node.exe", "node/yes.js"],
  deno: ["deno/bin/deno.exe run --no-config --allow-read", "deno/yes.ts"],
  bun: ["bun/bin/bun.exe", "bun/yes.ts"],
};
/** Wine makes a console of a terminal, which script provides. */
const ON_CONSOLE = `SHELL=/bin/sh script -qec "env -i $(command -v chroot) '$WINE_ROOT' /usr/bin/sh -c '. /tmp/enter; stty rows 24 cols 100; cd /prefix/drive_c; exec wine runtimes/$1'" /dev/null`;

for (const [name, [runtime, port]] of Object.entries(RUNTIMES)) {
  for (const [what, words, times] of [
    ["the library and register", "project/test/fixtures/library/accents.mjs", 4],
    ["the port", `project/${port} héllo`, 4],
    ["its native engine", `project/${port} --engine=native héllo`, 4],
  ]) {
    const run = launch(ON_CONSOLE, [`${runtime} ${words}`], { stdio: "pipe" });
    const shown = () => stripVTControlCharacters(run.stdout).match(/h\S{1,6}llo/g) ?? [];
    await until(() => shown().length >= times || run.child.exitCode !== null, what).catch(() => {});
    const ok = shown().length >= times && shown().every((word) => word === "héllo");
    console.log(
      `${ok ? "ok    " : "FAILED"} console: ${name}, ${what}${ok ? "" : `: ${JSON.stringify(run.stdout.slice(0, 200))}`}`,
    );
    if (!ok) process.exitCode = 1;
    run.child.stdin.write("\x03");
    await until(() => run.child.exitCode !== null, "Ctrl-C", 5).catch(run.stop);
  }
}
