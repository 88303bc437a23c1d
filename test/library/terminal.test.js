// The library's output when stdout or stderr is a terminal.
// Needs Linux: FFI for pseudo-terminals
import t from "tap";
import { CHANNELS } from "../../bench/process/channels.js";
import { collect } from "../support/collect.js";
import { LIBRARY, program, RUNTIMES } from "../support/library.js";
import { scratch } from "../support/project.js";

/** Hooks both streams as a spinner does, and returns a function that takes the hooks off. */
const HOOK = `function hook(wrap) {
  const saved = [process.stdout, process.stderr].map((stream) => [stream, stream.write]);
  for (const [stream, write] of saved) stream.write = wrap((text) => write.call(stream, text));
  return () => { for (const [stream, write] of saved) stream.write = write; };
}`;

t.jobs = 2;
for (const { name, argv } of RUNTIMES) {
  async function onTerminal(script, file) {
    const command = [
      "bash",
      "-c",
      script,
      "bash",
      ...argv,
      ...(name === "deno" ? ["--quiet"] : []),
      file,
    ];
    const { status, bytes } = await collect(command, await CHANNELS.terminal(), { cwd: scratch() });
    return `${status} ${bytes}`;
  }

  t.test(`${name}: a hook on a stream's write sees the library's output`, async (t) => {
    const code = `${HOOK}
      let unhook = hook((write) => (chunk) => write("<" + typeof chunk + " " + chunk + ">"));
      const { stdout, stderr } = await import("${LIBRARY}");
      stdout.write\`a\${1}\`; stderr.write("b"); stdout.batch(() => stdout.write(Uint8Array.of(99)));
      unhook(); stdout.write("d");
      hook(() => (chunk) => stdout.write("[" + chunk + "]")); stdout.write("e");`;
    const file = program(code, "");
    t.equal(await onTerminal('"$@" 2>&1', file), "0 <string a1><string b><object c>d[e]");
    t.equal(await onTerminal('"$@" 2>&1 | cat', file), "0 a1bcde", "but not in a pipe");
  });

  t.test(`${name}: nothing is held`, async (t) => {
    const code = `import { writeSync } from "node:fs";
      stdout.batch(() => { stdout.write("a"); writeSync(1, "b"); });`;
    t.equal(await onTerminal('"$@"', program(code)), "0 ab");
  });

  t.test(`${name}: output goes on after a pipeline`, async (t) => {
    const code = `const { pipeline } = await import("node:stream/promises");
      for (const stream of [process.stdout, process.stderr]) {
        await pipeline(["a"], stream); await pipeline(async function* () { yield "b"; }, stream);
        stream.write("c");
      }
      console.log("d");`;
    // Bun is wrapped in another way if its streams have been made before the import.
    for (const imports of [undefined, `process.stdout; await import("${LIBRARY}");`])
      t.equal(await onTerminal('"$@" 2>&1', program(code, imports)), "0 abcabcd\n");
  });

  t.test(`${name}: lines held for a file are written before the terminal's`, async (t) => {
    const code = `import { fstatSync } from "node:fs";
      for (const write of [console.error, (text) => process.stderr.write(text), stderr.write])
        stdout.batch(() => { stdout.write("a"); write("-"); stderr.write("" + fstatSync(1).size); });`;
    t.equal(await onTerminal('"$@" 2>&1 >file', program(code)), "0 -\n1-2-3");
  });
}
