// Lines stay whole when several processes share one output.
// Needs Linux: FFI for sockets
import { readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { CHANNELS } from "../../bench/process/channels.js";
import { collect } from "../support/collect.js";
import { program, REGISTER, RUNTIMES } from "../support/library.js";
import { needs } from "../support/needs.js";
import { openPipe, openSockets } from "../support/piped.js";
import { scratch } from "../support/project.js";
import { oneOf } from "../support/sampling.js";
import { shell } from "../support/shell.js";

const NAMES = ["a", "b", "c"];
const TOGETHER = `for name in ${NAMES.join(" ")}; do "$@" $name & done; wait`;
const NAME = "const name = (globalThis.Deno?.args ?? process.argv).at(-1);";
const FILLER = "some/path/to/a/file.txt";

/** Returns true if the output is just the numbered lines of each process, whole and in order. */
function isWhole(output, count) {
  const lines = `${output}`.split(/\r?\n/).slice(0, -1);
  const next = Object.fromEntries(NAMES.map((name) => [name, 0]));
  return (
    lines.length === NAMES.length * count &&
    lines.every((line) => line === `${line[0]} ${next[line[0]]++} ${FILLER}`)
  );
}

/** Its first lines are written at once, and the rest in batches. */
const BATCHES = program(`${NAME} for (let i = 0; i < 30_000; i++) {
  if (i === 500) openBatch(stdout);
  stdout.line\`\${name} \${i} ${FILLER}\`;
}`);
const LOGS = program(
  `${NAME} for (let i = 0; i < 900; i++) console.log(\`\${name} \${i} ${FILLER}\`);`,
  `import "${REGISTER}";`,
);

t.jobs = 2;
for (const [turn, { name, argv }] of RUNTIMES.entries()) {
  t.test(name, async (t) => {
    for (const open of oneOf([openPipe, openSockets], turn)) {
      const { bytes } = await collect(["bash", "-c", TOGETHER, "bash", ...argv, BATCHES], open());
      t.ok(isWhole(bytes, 30_000), open.name);
    }
    const path = join(scratch(), "log");
    await shell(`{ ${TOGETHER}; } >>${path}`, [...argv, BATCHES]);
    t.ok(isWhole(readFileSync(path), 30_000), "a file");
  });
}

t.test("on Deno, a line and its newline are one write", needs("strace"), async (t) => {
  const { argv } = RUNTIMES.find(({ name }) => name === "deno");
  for (const [kind, open] of Object.entries({
    pipe: openPipe,
    socket: openSockets,
    terminal: CHANNELS.terminal,
    file: openPipe,
  })) {
    const folder = scratch();
    const script = `strace -f -s 99 -e trace=write -o trace "$@" a ${kind === "file" ? ">>log" : ""}`;
    await collect(["bash", "-c", script, "bash", ...argv, LOGS], await open(), { cwd: folder });
    const writes = readFileSync(join(folder, "trace"), "utf8").match(
      /write\(\d+, "a \d+ \S+txt\\n"/g,
    );
    t.equal(writes?.length, 900, kind);
  }
});
