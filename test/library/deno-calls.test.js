// How many calls Deno's exact write makes, and how much each is offered.
// Needs Linux: it stands in for the other systems, whose promises are weaker
import t from "tap";
import { WARM_UP } from "../support/library.js";
import { run } from "../support/portable.js";
import { DENO, ROOT } from "../support/project.js";

/** Into a Unix socket, with Deno saying that it is on `os`. */
async function counted(os, printing) {
  const code = `
    Object.defineProperty(Deno, "build", { value: { ...Deno.build, os: "${os}" } });
    Object.defineProperty(process, "platform", { value: "${os.replace("windows", "win32")}" });
    const write = Deno.stdout.writeSync.bind(Deno.stdout);
    const seen = { calls: 0, largest: 0 };
    Deno.stdout.writeSync = (bytes) => {
      seen.calls++;
      seen.largest = Math.max(seen.largest, bytes.length);
      return write(bytes);
    };
    const { stdout } = await import("${ROOT}/shared/stdout/index.js");
    (await import("${WARM_UP}")).openBatch(stdout);
    ${printing}
    stdout.flush();
    console.error(JSON.stringify(seen));`;
  const { stdout, stderr } = await run([DENO, "eval", code]);
  return { stdout, ...JSON.parse(stderr) };
}

const LINES = 50_000;
const NUMBERS = Array.from({ length: LINES }, (_, n) => `${n}\n`).join("");

for (const os of ["linux", "darwin", "windows"]) {
  t.test(`on ${os}, a call takes many lines`, async (t) => {
    const { stdout, calls } = await counted(
      os,
      `for (let n = 0; n < ${LINES}; n++) stdout.line(n);`,
    );
    t.ok(stdout === NUMBERS);
    t.ok(calls < LINES / 10, `${calls} calls`);
  });
}

t.test("a large write with no newline is searched in pieces, so its cost is linear", async (t) => {
  const { stdout, largest } = await counted("linux", "stdout.write(new Uint8Array(4e6).fill(97));");
  t.strictSame([stdout === "a".repeat(4e6), largest], [true, 65_536]);
});
