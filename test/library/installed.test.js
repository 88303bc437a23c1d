// Both packages as a user gets them, on every runtime and into every kind of descriptor.
// Needs Linux: FFI for pseudo-terminals
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { CHANNELS } from "../../bench/process/channels.js";
import { bytesOf } from "../fixtures/library/script.mjs";
import { collect } from "../support/collect.js";
import { RUNTIMES } from "../support/library.js";
import { openPipe, openSockets } from "../support/piped.js";
import { BUN, copyOf, NODE20, ROOT } from "../support/project.js";
import { everyNth, FULL, onePerRuntime } from "../support/sampling.js";
import { must, shell } from "../support/shell.js";

const CALLS = FULL ? 8000 : 3000;
const cwd = copyOf("test/fixtures/library", "test/support/lines.js");
writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
await must('npm i --offline "./$(npm pack --silent "$1")"', [join(ROOT, "shared/stdout")], { cwd });
t.same(readdirSync(join(cwd, "node_modules")), [".package-lock.json", "yes-ports-stdout"]);
// Unpacked by hand, so that none of its dependencies is there to be loaded.
mkdirSync(join(cwd, "node_modules/yes-ports"));
await must(
  'tar -xzf "$(npm pack --silent "$1")" --strip-components=1 -C node_modules/yes-ports',
  [ROOT],
  { cwd },
);
writeFileSync(
  join(cwd, "package.json"),
  JSON.stringify({ type: "module", dependencies: { "yes-ports": "*", "yes-ports-stdout": "*" } }),
);

function save(name, code) {
  writeFileSync(join(cwd, name), code);
  return name;
}
const playing = (specifier, seed) =>
  save(
    `play-${seed}.mjs`,
    `import { stdout } from "${specifier}";
    import { play } from "./test/fixtures/library/script.mjs";
    play(stdout, ${seed}, ${CALLS});`,
  );

let seed = 0;
for (const [turn, { name, argv, preload }] of onePerRuntime(RUNTIMES, 0).entries()) {
  t.test(name, async (t) => {
    const kinds = {
      pipe: openPipe,
      socket: openSockets,
      tcp: CHANNELS.tcp,
      terminal: CHANNELS.terminal,
    };
    for (const [kind, open] of Object.entries(kinds)) {
      for (const nonBlockingFrom of everyNth(
        kind === "pipe" ? [0, 100_000, Infinity] : [0, 100_000],
        2,
        kind === "pipe" ? 0 : turn + kind.length,
      )) {
        const file = playing(++seed % 2 ? "yes-ports/stdout" : "yes-ports-stdout", seed);
        const ends = await open();
        const onRead = (total) => total >= nonBlockingFrom && ends.write.setNonBlocking();
        onRead(0);
        const { status, stderr, bytes, nonBlocking } = await collect([...argv, file], ends, {
          cwd,
          onRead,
        });
        const title = `${kind}, non-blocking from byte ${nonBlockingFrom}, seed ${seed}`;
        t.same([status, stderr, bytes.equals(bytesOf(seed, CALLS))], [0, "", true], title);
        // Node itself, as it exits, undoes a change made since it started.
        if (nonBlockingFrom !== 100_000)
          t.equal(nonBlocking, nonBlockingFrom === 0, "the flags are left alone");
      }
    }
    await shell('"$@" >out', [...argv, playing("yes-ports/stdout", ++seed)], { cwd });
    t.ok(readFileSync(join(cwd, "out")).equals(bytesOf(seed, CALLS)), "a file");

    const both = save(
      "both.cjs",
      `const [a, b] = [require("yes-ports/stdout"), require("yes-ports-stdout")];
      require("yes-ports-stdout/register");
      for (let i = 0; i < 9; i++) [a.stdout.line, b.stdout.line, console.log][i % 3](i);`,
    );
    // Deno's require needs leave to read.
    const allowed = [...argv, ...(name === "deno" ? ["--allow-read"] : [])];
    t.same(
      await shell(
        '"$@" | tr -d "\\n"',
        [...allowed, `${preload}=${name === "deno" ? "npm:" : ""}yes-ports/register`, both],
        {
          cwd,
        },
      ),
      { status: 0, stdout: "012345678", stderr: "" },
      "require, and two copies in one program",
    );
  });
}

t.test("in a bundle, and compiled", async (t) => {
  const entry = playing("yes-ports/stdout", 99);
  await must(
    `"$1" build --target=node --minify $2 --outfile=b.mjs && "$1" build --compile $2 --outfile=compiled &&
    "$1" build --target=node --format=cjs $2 --outfile=b.cjs`,
    [BUN, entry],
    { cwd },
  );
  for (const argv of [
    ...RUNTIMES.map((one) => [...one.argv, "b.mjs"]),
    [NODE20, "b.cjs"],
    ["./compiled"],
  ]) {
    const ends = openPipe();
    ends.write.setNonBlocking();
    t.ok((await collect(argv, ends, { cwd })).bytes.equals(bytesOf(99, CALLS)), argv.join(" "));
  }
});

t.test("the type declarations, and the paths that were released", async (t) => {
  const uses = (specifier) => `import { onBrokenPipe, stdout } from "${specifier}";
    stdout.line(1);
    onBrokenPipe((error, output) => output === stdout && error.code);
    // @ts-expect-error
    stdout.write(1);`;
  const files = [save("a.ts", uses("yes-ports/stdout")), save("b.cts", uses("yes-ports-stdout"))];
  const tsc = [NODE20, join(ROOT, "node_modules/typescript/bin/tsc")];
  t.match(
    await shell('"$@" --strict --noEmit --lib es2023 --module nodenext', [...tsc, ...files], {
      cwd,
    }),
    { status: 0 },
  );
  const resolve =
    '["node/yes.js", "deno/yes.ts", "bun/yes.ts", "package.json"].map((path) => require.resolve("yes-ports/" + path))';
  t.match(await shell('"$1" -e "$2"', [NODE20, resolve], { cwd }), { status: 0 });
});
