// The whole command on a fake host, against what GNU yes does.
import t from "tap";
import { main } from "../../shared/yes/main.js";
import { CASES, GNU_OUTCOMES, outcomeFor } from "../support/argument-cases.js";
import { sample } from "../support/sampling.js";

class Exit extends Error {}

async function outcome({ args, posix, bytes }) {
  const raw = args.map((arg) => Buffer.from(arg, "latin1"));
  const stdout = Buffer.alloc(bytes);
  let [length, stderr, status] = [0, ""];
  function end(code) {
    status ??= [code, stderr];
    throw new Exit();
  }
  const host = {
    runtime: "Fake 1",
    args: raw.map(String),
    readCommandLine: () => Buffer.from(`yes\0${args.join("\0")}\0`, "latin1"),
    env: (name) => (posix && name === "POSIXLY_CORRECT" ? "" : undefined),
    encode: (text) => Buffer.from(text),
    restoreSignal() {},
    settleSignals: () => end(141),
    writeStderr(bytes) {
      stderr += Buffer.from(bytes).toString("latin1");
      return bytes.length;
    },
    exit: end,
  };
  function write(block) {
    if (length === bytes) throw Object.assign(new Error(), { code: "EPIPE" });
    const count = Buffer.from(block.buffer, block.byteOffset, block.length).copy(stdout, length);
    length += count;
    return count;
  }
  await main(host, { stdout: { destination: "file", write }, now: () => 0, cores: () => 2 }).catch(
    (error) => {
      if (!(error instanceof Exit)) throw error;
    },
  );
  return outcomeFor(status[0], stdout.subarray(0, length), status[1]);
}

t.test("arguments", async (t) => {
  // Those of a megabyte and more are slow, and ports/arguments.test.js gives one to each runtime.
  for (const [i, one] of sample([...CASES.entries()], ([, { bytes }]) => bytes < 2 ** 21))
    t.strictSame(await outcome(one), GNU_OUTCOMES[i], one.title);
});
