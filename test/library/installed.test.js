// Tests both packages as a user gets them, on every runtime and into every kind of descriptor.
// Needs Linux: FFI for pseudo-terminals
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { CHANNELS } from "../../bench/process/channels.js";
import { bytesOf } from "../fixtures/library/script.mjs";
import { collect } from "../support/collect.js";
import { RUNTIMES } from "../support/library.js";
import { commandsIn } from "../support/manual.js";
import { openPipe, openSockets } from "../support/piped.js";
import { BUN, ENV, NODE20, ROOT, scratch } from "../support/project.js";
import { everyNth, FULL, onePerRuntime } from "../support/sampling.js";
import { must, shell } from "../support/shell.js";

const CALLS = FULL ? 8000 : 3000;
const work = scratch();
const cwd = join(work, "tool");
for (const path of ["test/fixtures/library", "test/support/lines.js"])
  cpSync(join(ROOT, path), join(cwd, path), { recursive: true });
symlinkSync(ROOT, join(work, "yes-ports"));
const manifest = {
  name: "tool",
  version: "1.0.0",
  type: "module",
  files: ["own.js"],
  scripts: { report: "node cli.js" },
};
writeFileSync(join(cwd, "package.json"), JSON.stringify(manifest));
writeFileSync(join(cwd, "cli.js"), 'console.log("y"); for (;;) console.log("y");');
writeFileSync(
  join(cwd, "own.js"),
  'import { stdout } from "yes-ports-stdout"; stdout.line("shipped");',
);
const env = { ...ENV, npm_config_offline: "true", npm_config_audit: "false" };
const typed = commandsIn("docs/stdout.md");
for (const line of typed.filter((one) => one.startsWith("npm ")))
  await must(line, [], { cwd, env });
t.strictSame(readdirSync(join(cwd, "node_modules")), [".package-lock.json", "yes-ports-stdout"]);

t.test("each preload line in the manual works as it is typed", async (t) => {
  const preloads = typed.filter((line) => !line.startsWith("npm "));
  t.equal(preloads.length, 4);
  for (const line of preloads) {
    // Without register, that loop never notices that its reader has left.
    t.match(
      await shell(`${line} | grep -m1 -x y; exit \${PIPESTATUS[0]}`, [], { cwd }),
      { status: 141, stdout: "y\n" },
      line,
    );
  }
});

t.test("a tool that is packed as the manual says runs where it is installed", async (t) => {
  const user = scratch();
  await must('npm install --prefix . "$1"', [join(cwd, "tool-1.0.0.tgz")], { cwd: user, env });
  t.equal(await must("node node_modules/tool/own.js", [], { cwd: user }), "shipped");
});

t.test("where require refuses an ES module, as in Jest", async (t) => {
  const code = `const refusing = (id) => /index|register|stdin/.test(id) ? eval("import x") : require(id.replace("./", "./node_modules/yes-ports-stdout/cjs/"));
    for (const name of ["register", "stdout", "stdin"]) {
      const path = require("path").resolve("node_modules/yes-ports-stdout/cjs/" + name + ".cjs"), module = {};
      new Function("require", "module", "__filename", require("fs").readFileSync(path, "utf8"))(refusing, module, path);
      module.exports?.stdout?.line(name);
      if (name === "stdin") console.log(module.exports.stdin.line());
    }`;
  t.match(await shell('echo typed | "$1" --input-type=commonjs -e "$2"', [NODE20, code], { cwd }), {
    status: 0,
    stdout: /^stdout\ntyped\n$/,
  });
});

// The whole package is unpacked by hand, so that none of its dependencies is there to be loaded.
mkdirSync(join(cwd, "node_modules/yes-ports"));
const tarball = await must('npm pack --silent "$1"', [ROOT], { cwd, env });
await must('tar -xzf "$1" --strip-components=1 -C node_modules/yes-ports', [tarball], { cwd });

t.test("the tarball holds only what runs", async (t) => {
  const files = (await must('tar -tzf "$1"', [tarball], { cwd })).split("\n");
  const wanted =
    /^package\/((bin\/.*|(node|deno|bun|shared|bench|lessons)\/.*(?<!\.d)\.(c?js|ts))|shared\/stdout\/([\w-]+.d.ts|cjs\/.*)|bench\/suites\/.*\.(c|css)|package.json|deno.json|README.md|LICENSE)$/;
  t.strictSame(
    files.filter((file) => !wanted.test(file)),
    [],
  );
});

function save(name, code) {
  writeFileSync(join(cwd, name), code);
  return name;
}
const playing = (specifier, seed) =>
  save(
    `play-${seed}.mjs`,
    `import { stdout } from "${specifier}";
    import { play } from "./test/fixtures/library/script.mjs";
    import { openBatch } from "./test/fixtures/library/warm-up.mjs";
    if (${seed % 3 !== 1}) openBatch(stdout);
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
        t.strictSame([status, stderr, bytes.equals(bytesOf(seed, CALLS))], [0, "", true], title);
        // Node itself, as it exits, undoes a change made since it started.
        if (nonBlockingFrom !== 100_000)
          t.equal(nonBlocking, nonBlockingFrom === 0, "the flags are left alone");
      }
    }
    const both = save(
      "both.cjs",
      `const [a, b] = [require("yes-ports/stdout"), require("yes-ports-stdout")];
      require("yes-ports-stdout/register");
      for (let i = 0; i < 9; i++) [a.stdout.line, b.stdout.line, console.log][i % 3](i);`,
    );
    // On Deno, require needs the permission to read.
    const allowed = [...argv, ...(name === "deno" ? ["--allow-read"] : [])];
    t.strictSame(
      await shell(
        '"$@" | tr -d "\\n"',
        [
          ...allowed,
          `${preload}=${name === "deno" ? "./node_modules/yes-ports/shared/stdout/register.js" : "yes-ports/register"}`,
          both,
        ],
        {
          cwd,
        },
      ),
      { status: 0, stdout: "012345678", stderr: "" },
      "require, and two copies in one program",
    );
    const reading = save(
      "reading.cjs",
      `const copies = [require("yes-ports/stdin"), require("yes-ports-stdout/stdin")];
      console.log([0, 1, 0].map((i) => copies[i].stdin.line()).join());`,
    );
    t.strictSame(
      await shell('seq 3 | "$@"', [...allowed, reading], { cwd }),
      { status: 0, stdout: "1,2,3\n", stderr: "" },
      "two copies of stdin share one position",
    );
  });
}

t.test("in a bundle, and compiled, the bytes are exact", async (t) => {
  const entry = playing("yes-ports/stdout", 99);
  await must(
    `"$1" build --target=node --minify --keep-names $2 --outfile=b.mjs && "$1" build --compile $2 --outfile=compiled &&
    "$1" build --target=node --format=cjs $2 --outfile=b.cjs`,
    [BUN, entry],
    { cwd },
  );
  const expected = bytesOf(99, CALLS);
  for (const argv of [
    ...RUNTIMES.map((one) => [...one.argv, "b.mjs"]),
    [NODE20, "b.cjs"],
    ["./compiled"],
  ]) {
    const ends = openPipe();
    ends.write.setNonBlocking();
    t.ok((await collect(argv, ends, { cwd })).bytes.equals(expected), argv.join(" "));
  }
});

t.test("the examples in docs/stdin.md, and the first of them in a bundle", async (t) => {
  const page = readFileSync(join(ROOT, "docs/stdin.md"), "utf8");
  const [filter, mixed, prompt, ask, , counter] = [...page.matchAll(/^```js\n(.*?)^```/gms)].map(
    ([, code]) => code,
  );
  const imports = filter.slice(0, filter.indexOf("\n\n"));
  await must(
    '"$1" build --target=node --minify $2 --outfile=f.mjs',
    [BUN, save("filter.mjs", filter)],
    { cwd },
  );
  for (const [argv, input, output] of [
    [[NODE20, "filter.mjs"], "a\nERROR b\n", "2: ERROR b\n"],
    ...RUNTIMES.map(({ argv }) => [[...argv, "f.mjs"], "a\nERROR b\n", "2: ERROR b\n"]),
    [
      [NODE20, save("mixed.mjs", `${imports}${mixed} stdout.write(body);`)],
      "h\nf\n\nb",
      "field: f\nb",
    ],
    [[NODE20, save("prompt.mjs", imports + prompt)], "Ada\n", "Name? Hello, Ada\n"],
    [[NODE20, save("ask.mjs", imports + ask)], "Ada\n", "Name? Hello, Ada\n"],
    [[NODE20, save("counter.mjs", imports + counter)], "a\nb\n", "2 lines\n"],
  ]) {
    const result = await shell('input=$1; shift; printf %s "$input" | "$@"', [input, ...argv], {
      cwd,
    });
    t.strictSame(result, { status: 0, stdout: output, stderr: "" }, argv.at(-1));
  }
});

t.test("the type declarations, and the paths that were released", async (t) => {
  const uses = (specifier) => `import { onBrokenPipe, stdout } from "${specifier}";
    import * as nothing from "${specifier.replace("/stdout", "")}/register/finish";
    import { stdin } from "${specifier.replace("/stdout", "")}/stdin";
    for (const line of stdin.lines()) stdout.line(line);
    async () => { for await (const chunk of stdin.chunks()) stdout.write(chunk); };
    // @ts-expect-error
    stdin.line().length;
    stdin.bytes().buffer satisfies ArrayBuffer;
    stdout.line(1);
    onBrokenPipe((error, output) => output === stdout && error.code);
    // @ts-expect-error
    stdout.write(1);
    // @ts-expect-error
    ["a"].forEach(stdout.line);
    // @ts-expect-error
    ["a"].forEach(stdout.write);
    stdout.line\`\${1} of \${2}\`;
    Promise.resolve("a").then(stdout.line);
    stdout.batch(() => 1) satisfies number;
    stdout.batch(async () => 1) satisfies Promise<number>;`;
  const files = [save("a.ts", uses("yes-ports/stdout")), save("b.cts", uses("yes-ports-stdout"))];
  const tsc = [NODE20, join(ROOT, "node_modules/typescript/bin/tsc")];
  t.match(
    await shell(
      '"$@" --strict --skipDefaultLibCheck --noEmit --lib es2023 --module nodenext',
      [...tsc, ...files],
      {
        cwd,
      },
    ),
    { status: 0 },
  );
  const resolve =
    '["node/yes.js", "deno/yes.ts", "bun/yes.ts", "package.json"].map((path) => require.resolve("yes-ports/" + path))';
  t.match(await shell('"$1" -e "$2"', [NODE20, resolve], { cwd }), { status: 0 });
});
