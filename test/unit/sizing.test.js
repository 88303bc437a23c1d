import t from "tap";
import { blockSize, makeBlock, makeLine } from "../../shared/repeat/block.js";
import { tunedBlocks } from "../../shared/repeat/block-tuner.js";
import { seeded } from "../support/lines.js";
import { FULL } from "../support/sampling.js";

const random = seeded(2);
const bytesOf = (length) => Uint8Array.from({ length }, () => random.int(0, 255));

t.test("a block is as many whole lines as fit the target, and at least one", async (t) => {
  const wrong = [];
  for (let i = 0; i < 5000; i++) {
    const output = {
      zeroCopy: random.next() < 0.3,
      destination: random.pick(["pipe", "file", "terminal", "socket", "device", "unknown"]),
      threaded: random.next() < 0.3,
    };
    const target = blockSize({ ...output, lineBytes: 1 }).bytes;
    const lineBytes = random.pick([
      Math.ceil(2 ** (random.next() * 21)),
      target + random.int(-1, 1),
    ]);
    const { bytes, alternatives } = blockSize({ ...output, lineBytes });
    if (alternatives.some((size) => size === 0 || size % lineBytes !== 0))
      wrong.push({ lineBytes, alternatives });
    const fits = bytes <= Math.max(target, lineBytes) && bytes + lineBytes > target;
    // Bun.write resumes wrongly below 256 KiB.
    const safe = !output.threaded || output.zeroCopy || bytes >= 256 * 1024;
    if (bytes === 0 || bytes % lineBytes !== 0 || !fits || !safe)
      wrong.push({ ...output, lineBytes, bytes });
  }
  t.same(wrong, []);
});

t.test("one core gets blocks that fill the pipe", async (t) => {
  t.match(blockSize({ lineBytes: 2, destination: "pipe", oneCore: true }), {
    bytes: 65_536,
    alternatives: [],
  });
});

t.test("a block repeats the operands, joined by spaces", async (t) => {
  t.equal(Buffer.from(makeLine([])).toString(), "y\n");
  for (let i = 0; i < 100; i++) {
    const operands = Array.from({ length: random.int(1, 5) }, () =>
      bytesOf(random.pick([0, 1, 6, 300])),
    );
    const line = `${operands.map((operand) => Buffer.from(operand).toString("latin1")).join(" ")}\n`;
    const count = random.int(1, 70);
    const block = makeBlock(makeLine(operands), line.length * count);
    t.equal(Buffer.from(block).toString("latin1"), line.repeat(count));
  }
});

t.test("the tuner finds the fastest size through pauses, and follows a change", async (t) => {
  const sizes = [8, 4, 16].map((KiB) => KiB * 1024);
  const trials = FULL ? 10 : 3;
  let named = 0;
  for (let i = 0; i < trials; i++) {
    let clock = 0;
    const told = [];
    const next = tunedBlocks({
      line: makeLine([]),
      stdout: { destination: "pipe" },
      cores: () => 2,
      now: () => clock,
      explain: ({ kind, bytes }) => kind === "block-tuned" && told.push(bytes),
    });
    /** The share of the bytes that went in the fastest block. */
    function write(total, fastest) {
      let good = 0;
      for (let sent = 0; sent < total; ) {
        const block = next();
        clock +=
          block.length * (block.length === fastest ? 1 : 1.5) +
          (random.next() < block.length / 2 ** 27 ? 1e9 : 0);
        sent += block.length;
        if (block.length === fastest) good += block.length;
      }
      return good / total;
    }
    const [first, second] = [random.pick(sizes), random.pick(sizes)];
    for (const fastest of [first, second]) {
      write(2 ** 31 + 2 ** 26, fastest);
      t.ok(write(2 ** 32, fastest) > 0.85);
    }
    t.equal(told.length, 1);
    if (told[0] === first) named++;
  }
  t.equal(named, trials, "--explain names the winner");
});
