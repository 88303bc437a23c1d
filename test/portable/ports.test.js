// The three entry files, on any system.
import { join } from "node:path";
import t from "tap";
import { ENGINE_NAMES } from "../../shared/repeat/engines.js";
import { checker, textOf } from "../support/lines.js";
import { leavesAfter, run, stallsThen } from "../support/portable.js";
import { BUN, DENO, NODE20, NODE26, ROOT, WINDOWS } from "../support/project.js";

const PORTS = {
  "node 20": [NODE20, "--", join(ROOT, "node/yes.js")],
  "node 26": [NODE26, "--", join(ROOT, "node/yes.js")],
  deno: [DENO, "run", "--no-config", "--allow-ffi", join(ROOT, "deno/yes.ts")],
  bun: [BUN, join(ROOT, "bun/yes.ts")],
};
/** Node's pipes are sockets, except on Windows, and GNU yes ends in each of these ways on one. */
const ENDING = WINDOWS
  ? /^141 $/
  : /^(SIGPIPE |1 yes: standard output: (Connection reset by peer|Broken pipe|Transport endpoint is not connected)\n)$/;

t.jobs = 2;
for (const [name, argv] of Object.entries(PORTS)) {
  t.test(`${name}: each engine is exact for a late reader, or refuses`, async (t) => {
    const text = textOf(3001);
    for (const engine of ENGINE_NAMES) {
      const reader = (child) => [stallsThen("resume"), leavesAfter(6e6)].map((one) => one(child));
      const { status, stderr, bytes } = await run([...argv, `--engine=${engine}`, text], {
        reader,
      });
      // Node 20 has FFI only through a package, which is built for the machine that installed it.
      const mayRefuse =
        engine === "zero-copy" && (process.platform !== "linux" || name === "node 20");
      if (mayRefuse && bytes.length === 0) {
        t.match(
          { status, stderr },
          { status: 1, stderr: /^yes: cannot use the zero-copy engine: / },
        );
        continue;
      }
      t.ok(checker(text)(bytes) >= 6e6, engine);
      t.match(`${status} ${stderr}`, ENDING, "the reader leaves");
    }
    const { status, stderr } = await run(argv, { reader: stallsThen("destroy") });
    t.match(`${status} ${stderr}`, ENDING, "it leaves a writer that is blocked");
  });

  t.test(`${name}: arguments`, async (t) => {
    const words = [
      "héllo",
      "",
      "世界 😀",
      'a"b\\',
      ...(process.platform === "darwin" ? [] : ["\ufffd"]),
    ];
    const { bytes } = await run([...argv, "--engine=auto", "--", "-x", ...words], {
      reader: leavesAfter(1e5),
    });
    t.ok(checker(["-x", ...words].join(" "))(bytes) >= 1e5);
    t.match(await run([...argv, "-x"]), { status: 1, stderr: "yes: invalid option -- 'x'\n" });
  });
}

t.test("compare.sh draws a saved run anywhere, and sends Windows to WSL to measure", async (t) => {
  const compare = [process.execPath, join(ROOT, "bench/main.js")];
  t.match(await run([...compare, "report", join(ROOT, "test/saved/race-v1.json")]), {
    status: 0,
    stdout: /\d ms/,
  });
  if (WINDOWS) t.match(await run([...compare, "--quick"]), { status: 2, stderr: /WSL/ });
});
