// When stdout holds output, checked on a fake platform against the rules in docs/stdout.md.
import assert from "node:assert";
import { setImmediate as nextTurn } from "node:timers/promises";
import { runInNewContext } from "node:vm";
import t from "tap";
import { openBatch } from "../fixtures/library/warm-up.mjs";
import { fakeOutputs } from "../support/fake-platform.js";
import { seeded } from "../support/lines.js";
import { FULL } from "../support/sampling.js";

const textOf = ({ writes }) => `${Buffer.concat(writes)}`;
const DISK_FULL = Object.assign(new Error("no space left"), { code: "ENOSPC" });

/** Returns true if a line that is printed now is held. */
function holdsLine(fake) {
  const before = fake.writes.length;
  fake.stdout.line("probe");
  return fake.writes.length === before;
}

/** Plays a random program, and throws at the first step that breaks a rule. Returns how many calls were held. */
async function playProgram(seed) {
  const { pick, int, next } = seeded(seed);
  const batchBytes = pick([512, 4096, 32_768]);
  const fake = fakeOutputs({ batchBytes });
  const { stdout, stderr } = fake;
  let [printed, written, heldCalls, serial] = ["", "", 0, 0];
  function heldLength() {
    for (const bytes of fake.writes.splice(0)) written += bytes;
    return printed.length - written.length;
  }
  const mustHoldNothing = (when) => assert(heldLength() === 0, `seed ${seed}: held ${when}`);

  function print(depth) {
    const ending = pick(["\n", "\n", "\n", "", "\nrest"]);
    const filler = "x".repeat(pick([0, 0, 30, 700]));
    for (let left = pick([1, 3, 100]); left > 0; left--) {
      const text = `${serial++}${filler}${ending}`;
      stdout.write(next() < 0.1 ? Buffer.from(text) : text);
      printed += text;
      if (depth === 0) mustHoldNothing("outside a batch");
      assert(heldLength() < batchBytes, `seed ${seed}: a full batch was held`);
      if (heldLength() > 0) heldCalls++;
    }
  }
  function step(depth) {
    const kind = pick(["print", "print", "print", "batch", "flush", "stderr"]);
    if (kind === "print") return print(depth);
    if (kind === "flush") stdout.flush();
    else if (kind === "stderr") stderr.line("e");
    else {
      const throws = next() < 0.3;
      const run = () =>
        stdout.batch(() => {
          for (let i = int(0, 3); i > 0; i--) step(depth + 1);
          if (throws) throw seed;
          return seed;
        });
      if (throws) assert.throws(run, (thrown) => thrown === seed);
      else assert.equal(run(), seed);
      if (depth > 0) return;
    }
    mustHoldNothing(`after a ${kind}`);
  }
  async function steps(depth) {
    for (let i = depth === 0 ? 12 : int(1, 5); i > 0; i--) {
      const kind = pick(["step", "step", "job", "turn", depth < 2 ? "batch" : "step"]);
      if (kind === "step") step(depth);
      if (kind === "job") await null;
      if (kind === "turn") await nextTurn();
      if (kind === "batch") await stdout.batch(() => steps(depth + 1));
      if (kind === "turn" || depth === 0) mustHoldNothing(`after a ${kind}`);
    }
  }
  await steps(0);
  assert(written === printed, `seed ${seed}: wrong bytes`);
  return heldCalls;
}

t.test("over random calls, batches and pauses, output is held only as the rules say", async (t) => {
  const seeds = Array.from({ length: FULL ? 600 : 30 }, (_, seed) => seed);
  const heldCalls = [];
  for (const seed of seeds) heldCalls.push(await playProgram(seed));
  t.ok(heldCalls.filter(Boolean).length > seeds.length / 2, "and most runs do hold output");
});

t.test("a batch returns or throws what its function does", async (t) => {
  const fake = fakeOutputs();
  const { batch, line } = fake.stdout;
  t.equal(await batch(async () => 7), 7);
  await t.rejects(
    batch(async () => {
      line("before");
      await null;
      throw new Error("boom");
    }),
    /boom/,
  );
  t.equal(textOf(fake), "before\n");
  const foreign = runInNewContext("async (line) => { line(1); await null; line(2); return 3; }");
  t.equal(await batch(() => foreign(line)), 3, "with a promise of another realm, as under Jest");
  t.equal(`${fake.writes.at(-1)}`, "1\n2\n");
  for (const args of [[], ["text"], [() => {}, 1]]) t.throws(() => batch(...args), TypeError);
});

t.test("a nested batch writes nothing at its end, and nor does one that overlaps", async (t) => {
  const { stdout, writes } = fakeOutputs();
  const printTwo = (name) => async () => {
    stdout.batch(() => stdout.line(name));
    await null;
    stdout.line(name);
  };
  await Promise.all([stdout.batch(printTwo("a")), stdout.batch(printTwo("b"))]);
  t.strictSame(writes.map(String), ["a\nb\na\nb\n"]);
});

t.test("a write that fails is thrown, whenever the batch makes it", async (t) => {
  const failing = () => {
    const fake = fakeOutputs();
    fake.fault.error = DISK_FULL;
    return fake;
  };
  const atEnd = failing();
  t.throws(() => atEnd.stdout.batch(() => atEnd.stdout.line(1)), DISK_FULL, "at its end");
  atEnd.fault.error = undefined;
  atEnd.stdout.batch(() => t.throws(() => atEnd.stdout.line(2), DISK_FULL, "and at later calls"));
  t.equal(textOf(atEnd), "", "so the output has no gap");

  const { stdout } = failing();
  const pausing = async () => [stdout.line(1), await nextTurn()];
  await t.rejects(stdout.batch(pausing), DISK_FULL, "at the end of a turn");

  const both = failing().stdout;
  const throwing = () => [both.line(1), assert.fail("its own")];
  t.throws(() => both.batch(throwing), /its own/, "but the function's own error comes first");
});

t.test("where holding is not safe, every call is written at once", async (t) => {
  const refuse = () => assert.fail();
  for (const [where, changes] of Object.entries({
    "in a worker": { isMainThread: () => false },
    "with a console that is left as it is": { wraps: [() => false] },
    "with a console that is frozen": { wraps: [refuse] },
    "where the exit cannot be watched": { watchExit: refuse },
  })) {
    const fake = fakeOutputs(changes);
    t.notOk(
      fake.stdout.batch(() => holdsLine(fake)),
      where,
    );
  }
});

t.test("nothing is held during a crash, or from the start of the exit", async (t) => {
  const holdsAfter = (fake, event) => [event(), openBatch(fake.stdout), holdsLine(fake)].at(-1);
  const early = fakeOutputs();
  t.notOk(holdsAfter(early, early.exit));
  const fake = fakeOutputs();
  t.notOk(holdsAfter(fake, fake.crash));
  await nextTurn();
  t.ok(
    holdsAfter(fake, () => {}),
    "a crash that was handled is over",
  );
  t.notOk(holdsAfter(fake, fake.exit));
});
