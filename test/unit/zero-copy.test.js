// What makes the ports fast, by counting the calls that they make on a simulated kernel.
import t from "tap";
import { blockSize } from "../../shared/repeat/block.js";
import { runEngine } from "../../shared/repeat/engines.js";
import { fakeKernel } from "../support/fake-kernel.js";

const MiB = 2 ** 20;
/** Bytes a millisecond. */
const [SLOW, FAST] = [50_000, 20e6];

async function run(engine, reader, task = () => {}) {
  const kernel = fakeKernel(reader);
  const decisions = [];
  const line = Buffer.from("abcdef\n");
  const job = { ...kernel.output, line, explain: (one) => decisions.push(one), ...task(kernel) };
  await runEngine(engine, job).catch((error) => {
    if (error.code !== "EPIPE") throw error;
  });
  return { ...kernel, decisions };
}
const unexplained = () => ({ explain: undefined });

t.test("a fast reader of a pipe", async (t) => {
  const { count, stdoutSlots, decisions } = await run("auto", { rate: FAST, total: 4096 * MiB });
  t.equal(stdoutSlots(), 256, "gets a larger pipe");
  const source = decisions.find(({ kind }) => kind === "source");
  t.ok(source.wide && source.bytes > 63 * 32_768, "is sent wide slots");
  const { bytes } = blockSize({ lineBytes: 2, destination: "pipe", zeroCopy: true });
  t.not(bytes % 4096, 0, "that do not keep to one offset in a page");
  t.ok(count("usleep") > 400, "is left alone while the pipe holds enough");
  t.ok(count("poll") < 1000, `and seldom has to wake the writer: ${count("poll")} times`);
});

t.test("a fast reader of a socket", async (t) => {
  const reader = { rate: FAST, total: 256 * MiB };
  const unix = await run("auto", { ...reader, destination: "socket" });
  const tcp = await run("auto", { ...reader, destination: "tcp" });
  t.ok(unix.count("plain write") < 300 && tcp.count("plain write") < 300, "is spliced to");
  t.strictSame(
    [unix.count("setsockopt"), tcp.count("setsockopt")],
    [1, 0],
    "TCP sizes its own buffer",
  );
  t.equal(
    tcp.calls.findLast(([name]) => name === "splice")[5],
    131_072n,
    "and wants short splices",
  );
});

t.test("a slow or brief reader never has a buffer grown", async (t) => {
  for (const destination of ["pipe", "socket"]) {
    for (const [reader, loads] of [
      [{ rate: SLOW, total: 140 * MiB }, 0],
      [{ rate: FAST, total: 3 * MiB }, 0],
      [{ rate: FAST, total: 50 * MiB }, 1],
    ]) {
      const { count, stdoutSlots } = await run("auto", { ...reader, destination }, unexplained);
      t.strictSame([stdoutSlots(), count("setsockopt"), count("load FFI")], [16, 0, loads]);
    }
  }
});

t.test("a user over the pipe budget gets zero-copy only by asking", async (t) => {
  const reader = { rate: FAST, total: 80 * MiB, newPipeSlots: 2 };
  const auto = await run("auto", reader);
  t.strictSame([auto.count("tee"), auto.stdoutSlots()], [0, 16]);
  t.match(auto.decisions.findLast(({ kind }) => kind === "engine").reason.error, /pages-soft/);
  const largePages = await run("auto", { ...reader, pageBytes: 65_536 });
  t.equal(largePages.count("tee"), 0, "with 64 KiB pages too");
  t.ok((await run("zero-copy", reader)).count("tee") > 0);
});

t.test("garbage is collected in every loop, outside what is timed", async (t) => {
  for (const engine of ["sync", "zero-copy"]) {
    let pauses = 0;
    const pausing = ({ pass }) => ({
      collectGarbage() {
        if (++pauses % 50 > 0) return false;
        pass(5);
        return true;
      },
    });
    const reader = { rate: FAST, total: (engine === "sync" ? 256 : 4096) * MiB };
    const longestNap = ({ calls }) =>
      Math.max(
        0,
        ...calls.slice(calls.length / 2).map(([name, µs]) => (name === "usleep" ? µs : 0)),
      );
    const [paused, steady] = [await run(engine, reader, pausing), await run(engine, reader)];
    t.ok(pauses > 100, engine);
    t.ok(longestNap(paused) <= longestNap(steady) * 1.01, "the reader does not seem slower");
  }
});
