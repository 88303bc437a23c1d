// Runs the Windows builds on a console, beside the Wine that scripts/platforms/windows.sh has started.
import { stripVTControlCharacters } from "node:util";
import { launch } from "../support/shell.js";

/** The command of each runtime, and its port. */
export const RUNTIMES = {
  node20: ["node20/bin/node.exe", "node/yes.js"],
  node26: ["node26/bin/node.exe", "node/yes.js"],
  deno: ["deno/bin/deno.exe run --no-config --allow-read", "deno/yes.ts"],
  bun: ["bun/bin/bun.exe", "bun/yes.ts"],
};
const { WINE_ROOT } = process.env;
/** `script` provides a terminal, and Wine makes a console of it. */
const ON_CONSOLE = `script -qec "env -i $(command -v chroot) '$WINE_ROOT' /usr/bin/sh -c '. /tmp/enter; stty rows 24 cols 100; cd /prefix/drive_c; exec wine runtimes/$1'" /dev/null`;

/** Starts a command. `shown(pattern)` lists the matches in the text that the console has shown. */
export function onConsole(command) {
  const run = launch(ON_CONSOLE, [command], { stdio: "pipe", env: { WINE_ROOT } });
  return Object.assign(run, {
    shown: (pattern) => stripVTControlCharacters(run.stdout).match(pattern) ?? [],
    hasEnded: () => run.child.exitCode !== null,
  });
}

export function report(ok, title, run) {
  const detail = ok ? "" : `: ${JSON.stringify(run.stdout.slice(0, 600))}`;
  console.log(`${ok ? "ok    " : "FAILED"} console: ${title}${detail}`);
  if (!ok) process.exitCode = 1;
}
