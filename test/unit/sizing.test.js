import t from "tap";
import { blockSize, makeBlock, makeLine } from "../../shared/repeat/block.js";
import { seeded } from "../support/lines.js";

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
    const { bytes } = blockSize({ ...output, lineBytes });
    const fits = bytes <= Math.max(target, lineBytes) && bytes + lineBytes > target;
    // Bun.write resumes wrongly below 256 KiB.
    const safe = !output.threaded || output.zeroCopy || bytes >= 256 * 1024;
    if (bytes === 0 || bytes % lineBytes !== 0 || !fits || !safe)
      wrong.push({ ...output, lineBytes, bytes });
  }
  t.strictSame(wrong, []);
});

t.test("each destination gets its size, and only a pipe's depends on the cores", async (t) => {
  const sizesInKiB = (oneCore) =>
    Object.fromEntries(
      ["pipe", "unknown", "socket", "file", "device", "terminal"].map((destination) => [
        destination,
        blockSize({ lineBytes: 2, destination, oneCore }).bytes / 1024,
      ]),
    );
  const others = { socket: 128, file: 256, device: 256, terminal: 4 };
  t.strictSame(sizesInKiB(false), { pipe: 8, unknown: 8, ...others });
  t.strictSame(sizesInKiB(true), { pipe: 64, unknown: 64, ...others });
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
