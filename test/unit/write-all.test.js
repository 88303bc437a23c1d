import t from "tap";
import { readerHasLeft, writeAll } from "../../shared/stdout/write-all.js";
import { describe } from "../../shared/sys/errno.js";
import { seeded, textOf } from "../support/lines.js";

const failure = (code) => Object.assign(new Error(code), { code });

t.test("short, empty, interrupted and refused writes resume at the right byte", async (t) => {
  for (let seed = 0; seed < 200; seed++) {
    const random = seeded(seed);
    const text = textOf(random.int(2, 5000));
    const fatalAt = random.next() < 0.3 ? random.int(0, text.length - 1) : undefined;
    let output = "";
    function write(bytes) {
      if (output.length === fatalAt) throw failure("ENOSPC");
      if (random.next() < 0.3) throw failure(random.pick(["EAGAIN", "EINTR", "ENOBUFS"]));
      const count = Math.min(
        random.int(0, 700),
        bytes.length,
        (fatalAt ?? Infinity) - output.length,
      );
      output += bytes.toString("latin1", 0, count);
      return count;
    }
    const run = () => writeAll(write, Buffer.from(text));
    if (fatalAt === undefined) run();
    else t.throws(run, { code: "ENOSPC" });
    t.equal(output, text.slice(0, fatalAt), `seed ${seed}`);
  }
});

t.test("errors that Deno gives no code are known by their message", async (t) => {
  const errors = [
    "Interrupted system call (os error 4)",
    "No buffer space available (os error 55)",
  ];
  writeAll(() => {
    if (errors.length > 0) throw new Error(errors.pop());
    return 1;
  }, Uint8Array.of(1));
  t.strictSame(errors, []);
  t.ok(readerHasLeft(new Error("Protocol wrong type for socket (os error 41)")));
});

t.test("EPROTOTYPE from a socket on macOS means that the reader has left", async (t) => {
  t.strictSame([failure("EPROTOTYPE"), failure("ENOSPC")].map(readerHasLeft), [true, false]);
});

t.test("no write is of 2 GiB, which the runtimes refuse", async (t) => {
  const lengths = [];
  writeAll((bytes) => lengths.push(bytes.length) && bytes.length, new Uint8Array(2 ** 31));
  t.strictSame(lengths, [2 ** 30, 2 ** 30]);
});

t.test("each runtime's errors get the C library's words", async (t) => {
  t.equal(describe(failure("EPIPE")), "Broken pipe");
  t.equal(describe({ code: "UNKNOWN", errno: -122 }), "Disk quota exceeded");
  t.equal(describe(new Error("whatever (os error 4)")), "Interrupted system call");
  t.equal(describe(new Error("Key has expired (os error 127)\n  at write")), "Key has expired");
});
