// Random programs, with batches, pauses, slow readers and failed writes, must print what a simple model prints.
// PROGRAMS=200 runs it long, from the seed in FIRST_SEED.
// Needs Linux: FFI for pipes, and signals
import { readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import t from "tap";
import { DEEP, stepsOf } from "../fixtures/library/hazards.mjs";
import { program, RUNTIMES } from "../support/library.js";
import { seeded } from "../support/lines.js";
import { needs } from "../support/needs.js";
import { openPipe, openSockets } from "../support/piped.js";
import { scratch } from "../support/project.js";
import { FULL } from "../support/sampling.js";
import { launch, shell } from "../support/shell.js";

const HAZARDS = new URL("../fixtures/library/hazards.mjs", import.meta.url).href;
const count = Number(process.env.PROGRAMS ?? (FULL ? 24 : 3));
const first = Number(process.env.FIRST_SEED ?? 0);

/** How each kind of run ends. Only those that are `whole` must have printed everything. */
const ENDINGS = [
  {
    name: "computes for ever",
    code: "setImmediate(() => { for (;;); });",
    status: "SIGKILL",
    whole: true,
  },
  { name: "its reader leaves", code: "for (;;) stdout.line('');", status: 141, cut: "leave" },
  { name: "exits", code: "process.exit(3);", status: 3, whole: true },
  { name: "its file fills up", status: 1, cut: "limit" },
  { name: "throws", code: "throw new Error('boom');", status: 1, whole: true },
  { name: "is killed", code: "stdout.flush(); for (;;);", status: "SIGKILL", cut: "kill" },
];

/** Reads in fits and starts, and now and then stops the program or sends it a signal that it ignores. */
async function readSlowly(argv, random, cutAt, cut, waitsForKill) {
  const { read, write } = random.pick([openPipe, openSockets])();
  if (random.next() < 0.5) write.setNonBlocking();
  const run = launch('exec "$@" >&3 3>&-', argv, {
    stdio: ["ignore", "ignore", "pipe", write.fd],
    seconds: 200,
  });
  write.close();
  read.setNonBlocking();
  const buffer = Buffer.alloc(30_011);
  let output = "";
  while (cut !== "leave" || output.length < cutAt) {
    try {
      const length = readSync(read.fd, buffer);
      if (length === 0) break;
      output += buffer.toString("latin1", 0, length);
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
      await delay(1);
      continue;
    }
    const isLastLine = waitsForKill && output.endsWith("end\n");
    if (isLastLine || (cut === "kill" && output.length >= cutAt)) run.stop();
    if (random.next() > 0.02) continue;
    const [before, after] = random.pick([[], [], ["SIGSTOP", "SIGCONT"], ["SIGWINCH"]]);
    if (before) run.child.kill(before);
    await delay(random.int(1, 25));
    if (after) run.child.kill(after);
  }
  read.close();
  return { output, ...(await run.ended) };
}

/** Removes the lines that were printed from the edge of the stack. Throws if they are wrong. */
function withoutDeepLines(output) {
  const episode = new RegExp(`^((?:${DEEP}\\d+\\n)*)${DEEP}returned (.*)\\n`, "gm");
  return output.replace(episode, (_, lines, returned) => {
    const seen = (lines.match(/\d+/g) ?? []).map(Number);
    if (
      seen.some((n, i) => n <= seen[i - 1]) ||
      returned.split(",").some((n) => !seen.includes(+n))
    )
      throw new Error(
        `from the edge of the stack came ${seen}, and the calls ${returned} returned`,
      );
    return "";
  });
}

t.jobs = 2;
for (const [turn, { name, argv }] of RUNTIMES.entries()) {
  t.test(name, needs("prlimit"), async (t) => {
    for (let seed = first + turn * count; seed < first + (turn + 1) * count; seed++) {
      const random = seeded(seed);
      const { name: ending, code = "", status, whole, cut } = ENDINGS[seed % ENDINGS.length];
      const lines = [...stepsOf(seed).flatMap((step) => step.lines), "end", ""];
      const model = Buffer.from(lines.join("\n")).toString("latin1");
      const cutAt = random.int(1, model.length - 1);
      const file = program(
        `import { play } from "${HAZARDS}"; await play(stdout, ${seed}); ${code}`,
      );
      const command = [...argv, ...(name === "deno" ? ["--allow-run"] : []), file];
      let result;
      if (cut === "limit") {
        const path = join(scratch(), "output");
        const script = `trap "" XFSZ; exec prlimit --fsize=${cutAt} "$@" >${path}`;
        // Without its caches, a runtime writes no other file.
        const env = { BUN_RUNTIME_TRANSPILER_CACHE_PATH: "0", DENO_DIR: "/proc/none" };
        result = {
          ...(await shell(script, command, { env, seconds: 200 })),
          output: readFileSync(path, "latin1"),
        };
        t.equal(result.output.length, cutAt);
      } else {
        result = await readSlowly(command, random, cutAt, cut, status === "SIGKILL");
      }
      const output = withoutDeepLines(result.output);
      // A run that is cut can end among the deep lines, or among the empty lines after its end.
      const start = output.replace(new RegExp(`(${DEEP}.*\\n)*(d.*)?$|(?<=end\\n)\\n*$`), "");
      t.strictSame(
        [
          result.status,
          whole ? output === model : model.startsWith(start) && result.output.length >= cutAt,
        ],
        [status, true],
        `seed ${seed}: ${ending}`,
        { stderr: result.stderr },
      );
    }
  });
}
