// What every installed form of a port must do, whatever folder it is run in.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { QUIET_DEATH, reading } from "./piped.js";
import { scratch } from "./project.js";
import { shell } from "./shell.js";

export const failure = (cause) => ({ status: 1, stdout: "", stderr: `yes: ${cause}\n` });

/** Returns a folder full of settings that are meant for some other program. */
export function foreignProject() {
  const cwd = join(scratch(), "someone's project");
  mkdirSync(cwd);
  writeFileSync(join(cwd, "noise.js"), 'console.log("noise")');
  writeFileSync(join(cwd, "bunfig.toml"), 'preload = ["./noise.js"]');
  writeFileSync(join(cwd, ".env"), "POSIXLY_CORRECT=1");
  writeFileSync(join(cwd, "deno.json"), "{ broken");
  writeFileSync(join(cwd, "package.json"), "{ broken");
  return cwd;
}

export async function behavesAsYes(t, yes, options) {
  const writer = reading(t, [yes, "--explain", "--engine=zero-copy"], "abcdef", options);
  await writer.takeUntil(/engine: zero-copy/);
  t.match(writer.stderr(), "engine: zero-copy");
  await writer.leave();
  const first = async (words) =>
    (await shell(`"$1" ${words} | head -1`, [yes], { ...options, encoding: "latin1" })).stdout;
  t.equal(await first("-- --help"), "--help\n");
  t.equal(await first("-- --"), "--\n");
  t.equal(await first("$'\\xff\\xfe' '' 'a b'"), "\xff\xfe  a b\n");
  t.match(await first("a --version"), /^yes \(yes-ports\)/);
  t.match(await shell('"$1" --env-file=x', [yes], options), {
    status: 1,
    stderr: "unrecognized option '--env-file=x'",
  });
  t.strictSame(
    await shell('"$1" >/dev/full', [yes], options),
    failure("standard output: No space left on device"),
  );
  t.strictSame(await reading(t, [yes], "y", options).leave(), QUIET_DEATH);
}
