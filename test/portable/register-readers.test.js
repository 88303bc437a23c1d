// What register and the library do for a reader that is late, or leaves.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import t from "tap";
import { command, FINISH, LIBRARY, program, REGISTER, RUNTIMES } from "../support/library.js";
import { leavesAfter, run, stallsThen } from "../support/portable.js";
import { ROOT, scratch } from "../support/project.js";
import { everyNth, FULL } from "../support/sampling.js";

/** Prints once, and goes on when the reader has left. */
const LEFT = `import { once } from "node:events"; import { Readable } from "node:stream"; import { pipeline } from "node:stream/promises";
  console.log("first"); await once(process.stdin.resume(), "end");
  const say = (text) => process.stderr.write(text + ";");
  const turn = () => new Promise((done) => setTimeout(() => setTimeout(done)));
  const { stdout } = await import("${LIBRARY}");`;
const LISTENS =
  'process.stdout.on("error", (error) => say(/^(EPIPE|ECONNRESET|EOF|ENOTCONN)$/.test(error.code) ? "heard" : error.code));';
const WRITE = 'process.stdout.write("y\\n");';
const registerWithClock = (speed) =>
  pathToFileURL(
    program(
      `const { now } = Date; Date.now = () => ${speed} * now(); process.uptime = () => Date.now() / 1000; await import("${REGISTER}");`,
      "",
    ),
  ).href;
/** register lets code that does not yield write on for a second. By these clocks that is soon over, or never. */
const [HASTY, STOPPED] = [FULL ? REGISTER : registerWithClock(50), registerWithClock(0)];

t.jobs = 2;
for (const [turn, runtime] of RUNTIMES.entries()) {
  const start = (code, module, options) =>
    run(command(runtime, program(code, ""), module), options);
  const afterLeaving = async (code, module = REGISTER) => {
    const { status, stderr } = await start(LEFT + code, module, { reader: leavesAfter(6) });
    return `${status} ${stderr}`;
  };

  t.test(`${runtime.name}: a late reader gets all`, async (t) => {
    const code =
      'process.stdout.write("é\\n".repeat(300_000)); console.log("end"); process.exit(3)';
    const { status, stdout } = await start(code, REGISTER, { reader: stallsThen("resume") });
    t.strictSame([status, stdout === `${"é\n".repeat(300_000)}end\n`], [3, true]);
    t.match(
      await start(`${code.replace("300", "3000")}`, REGISTER, { reader: stallsThen("destroy") }),
      { status: 141, stderr: /^$/ },
    );
  });

  t.test(`${runtime.name}: the reader leaves`, async (t) => {
    const cases = [
      ['console.log("y"); say("went on")', "141 "],
      [
        `${LISTENS} ${WRITE} ${WRITE} console.log("y"); await turn(); process.exitCode = 5`,
        "5 heard;",
        STOPPED,
      ],
      [
        `${LISTENS} ${WRITE} await turn(); ${WRITE} await turn(); say("went on")`,
        "0 heard;went on;",
      ],
      [
        `${LISTENS.replace(".on(", ".once(")} ${WRITE} await turn(); ${WRITE} say("went on")`,
        "141 heard;",
      ],
      [
        `${LISTENS} stdout.line(1); say("after"); stdout.line(2); console.log(3); ${WRITE} await turn()`,
        "0 heard;after;",
      ],
      [
        `${LISTENS} stdout.batch(() => { for (let n = 0; n < 9000; n++) stdout.line(n); }); say("saved")`,
        "0 heard;saved;",
      ],
      [
        `${LISTENS} await stdout.batch(async () => { stdout.line(1); await turn(); say("after"); })`,
        "0 heard;after;",
      ],
      [`${LISTENS} stdout.batch(() => { stdout.line(1); process.exit(0); })`, "0 heard;"],
      [`process.stdout.on("error", process.exit.bind(process, 4)); for (;;) stdout.line(1)`, "4 "],
      [
        `process.stdout.on("error", (() => {}).bind()).on("finish", () => {}); stdout.line(1); stdout.line(2)`,
        "0 ",
      ],
      [
        `${LISTENS} stdout.line(1); process.stdout.write("y", (error) => say(error.code !== undefined)); await turn()`,
        "0 heard;true;",
      ],
      [
        `process.stdout.on("error", () => {}); stdout.line(1); await pipeline(Readable.from(["y"]), process.stdout).catch(() => say("caught"))`,
        "0 caught;",
      ],
      [
        `await pipeline(Readable.from(["y"]), process.stdout).catch(() => say("caught")); await turn(); for (;;) console.log("y")`,
        "141 caught;",
      ],
      [
        `${LISTENS} stdout.line(1); process.on("uncaughtException", () => say("handled")); setTimeout(() => { throw { code: "ECONNRESET" }; })`,
        "0 heard;handled;",
      ],
      [`process.stdout.on("error", () => process.exit(0)); for (;;) console.log("y")`, "0 ", HASTY],
      [
        `await pipeline(Readable.from(["y"]), process.stdout).catch(() => say("caught"))`,
        "0 caught;",
      ],
      [`await pipeline(Readable.from(["y"]), process.stdout)`, "141 "],
      [`Readable.from(["y"]).pipe(process.stdout)`, "141 "],
      [
        `${LISTENS} process.stdout.on("error", () => process.exit(6)); for (;;) ${WRITE}`,
        "6 heard;",
        HASTY,
      ],
    ];
    // The two Nodes share the cases.
    for (const [code, expected, module] of everyNth(cases, turn < 2 ? 2 : 1, turn)) {
      t.equal(await afterLeaving(code, module), expected, code);
    }
    if (runtime.name !== "deno") return;
    const direct = "Deno.stdout.writeSync(Uint8Array.of(10));";
    t.equal(
      await afterLeaving(`try { ${direct} } catch (error) { say(error.name) }`),
      "0 BrokenPipe;",
    );
    t.equal(await afterLeaving(direct), "141 ");
  });

  t.test(`${runtime.name}: register/finish`, async (t) => {
    const folder = scratch();
    const job = [
      ...command(runtime, join(ROOT, "test/fixtures/register/half-done.mjs"), FINISH),
      folder,
    ];
    t.strictSame(
      [(await run(job, { reader: leavesAfter(1) })).status, readdirSync(folder).length],
      [0, 50],
      "all files, and no lock",
    );
    t.equal(
      await afterLeaving(
        `${LISTENS} ${WRITE} await turn(); ${WRITE} console.log({}); await turn(); process.exitCode = 5`,
        FINISH,
      ),
      "5 heard;",
    );
    const copy = 'Readable.from(["y", "y"]), process.stdout, { end: false }';
    // zx waits for a stream in this way.
    const likeZx = `await new Promise((done, fail) => {
      process.stdout.once("error", fail).once("finish", done);
      Readable.from(["y", "y"]).on("end", done).pipe(process.stdout); });`;
    for (const [code, expected] of [
      [likeZx, "7 "],
      [`${LISTENS} await pipeline(${copy}); await turn();`, "7 heard;"],
    ])
      t.equal(await afterLeaving(`${code} process.exitCode = 7`, FINISH), expected, code);
    const throws = `process.stdout.on("error", (cause) => setTimeout(() => { throw new Error("job failed", { cause }) }));`;
    t.match(await afterLeaving(throws + WRITE, FINISH), /^1 .*job failed/s, "its own failure");
    if (runtime.name === "deno")
      t.equal(
        await afterLeaving('Deno.stdout.writeSync(Uint8Array.of(10)); say("went on")', FINISH),
        "0 went on;",
      );
    const reader = (child) => child.stderr.on("close", () => child.stdin.end()).destroy();
    t.match(
      await start(`${LEFT} console.error("warn"); console.log("b")`, FINISH, { reader }),
      { status: 0, stdout: "first\nb\n" },
      "only stderr's reader leaves",
    );
  });
}
