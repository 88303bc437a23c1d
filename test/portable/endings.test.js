// Every way that a program which uses the library can end.
import t from "tap";
import { program, RUNTIMES } from "../support/library.js";
import { leavesAfter, run } from "../support/portable.js";
import { everyNth } from "../support/sampling.js";

const BATCH = "openBatch(stdout);";
const THREE = `${BATCH} for (const n of [1, 2, 3]) stdout.line(n);`;
const onExit = (code) => `process.on("exit", () => { ${code} });`;

t.jobs = 2;
for (const [turn, { name, argv }] of RUNTIMES.entries()) {
  const start = (code, options) => run([...argv, program(code)], options);

  t.test(`${name}: all is flushed`, async (t) => {
    for (const [code, status] of everyNth(
      [
        [THREE, 0],
        [`${THREE} process.exit(3)`, 3],
        ["stdout.batch(() => { for (const n of [1, 2, 3]) stdout.line(n); process.exit(3); })", 3],
        [`${THREE} throw new Error("boom")`, 1],
        [`setTimeout(() => { ${THREE} throw new Error("boom") })`, 1],
        [`${THREE} Promise.reject(new Error("boom"))`, 1],
        [`${THREE} await 0; setImmediate(() => process.exit(0))`, 0],
        [onExit(THREE), 0],
        [BATCH + onExit(THREE), 0],
        [`${onExit(THREE)} process.exit(0)`, 0],
        [`stdout.line(1); ${onExit("stdout.line(2); stdout.line(3)")}`, 0],
        [
          `${BATCH} process.on("uncaughtException", () => { ${THREE} process.exit(4) }); throw 1`,
          4,
        ],
        [
          `${BATCH} stdout.line(1); process.prependListener("exit", () => { stdout.line(2); stdout.line(3); process.exit(0); })`,
          0,
        ],
        [`${THREE} process.removeAllListeners("exit")`, 0],
        [`${THREE} process.removeAllListeners()`, 0],
        [
          `${THREE} for (const one of process.listeners("exit")) process.off("exit", one); process.exit(2)`,
          2,
        ],
        ...(name === "deno"
          ? [
              [`${THREE} Deno.exit(3)`, 3],
              [`addEventListener("unload", () => { ${THREE} })`, 0],
              [
                `${BATCH} addEventListener("error", () => { ${THREE} }); setTimeout(() => { throw 1 })`,
                1,
              ],
            ]
          : []),
      ],
      turn < 2 ? 2 : 1,
      turn,
    )) {
      const result = await start(code);
      t.strictSame([result.status, result.stdout], [status, "1\n2\n3\n"], code);
    }
    const mixed = `${THREE} stderr.line(4); stdout.write("5"); stderr.write("6"); stdout.write("7"); throw 1`;
    t.match(
      await start(mixed, { file: true }),
      { stdout: /^1\n2\n3\n4\n567/ },
      "stderr keeps its order",
    );
  });

  t.test(`${name}: a program that is killed has printed`, async (t) => {
    const reader = (child) => {
      let seen = "";
      child.stdout.on("data", (chunk) => {
        seen += chunk;
        if (seen.endsWith("3\n")) child.kill("SIGKILL");
      });
    };
    for (const [code, why] of [
      [`${THREE} setTimeout(() => {}, 1e6)`, "what it held when it went idle"],
      [
        "for (const n of [1, 2, 3]) stdout.line(n); for (;;);",
        "a few lines, though it never yields",
      ],
    ]) {
      t.equal((await start(code, { reader })).stdout, "1\n2\n3\n", why);
    }
  });

  t.test(`${name}: a caught stack overflow loses nothing`, async (t) => {
    const { status, stdout } =
      await start(`let n = 0; const f = () => { stdout.line("line " + n++); f(); f(); };
      try { f(); } catch {} stdout.line(stdout.isTerminal + " " + stderr.isTerminal);`);
    const lines = stdout.trimEnd().split("\n");
    t.strictSame([status, lines.pop(), lines.length > 500], [0, "false false", true]);
    t.ok(lines.every((line, i) => line === `line ${i}`));
  });

  t.test(`${name}: the reader leaves`, async (t) => {
    const reader = leavesAfter(1);
    const said = onExit('stdout.line(0); stderr.line("bye")');
    t.match(await start(`${said} for (;;) stdout.line("abcdef");`, { reader }), {
      status: 141,
      stderr: /^bye\n$/,
    });
    const hooked = `let open = true;
      onBrokenPipe((error, output) => { open = false; stderr.line(error.code + (output === stdout)); });
      while (open) stdout.line(1);
      ${THREE}`;
    t.match(
      await start(hooked, { reader }),
      { status: 0, stderr: /^(EPIPE|ECONNRESET)true\n$/ },
      "the hook",
    );
  });
}
