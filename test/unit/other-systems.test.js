import t from "tap";
import { writeAll } from "../../shared/stdout/write-all.js";
import { describe } from "../../shared/sys/errno.js";
import { stdoutMode } from "../../shared/sys/libc-write.js";
import { inheritSignals } from "../../shared/yes/signals.js";
import { fakeOutputs } from "../support/fake-platform.js";

t.test("a signal that the system lacks is skipped", async (t) => {
  const restored = [];
  inheritSignals({
    env() {},
    restoreSignal(signal) {
      if (!["SIGINT", "SIGTERM"].includes(signal)) throw new TypeError("no such signal");
      restored.push(signal);
    },
  });
  t.strictSame(restored, ["SIGINT", "SIGTERM"]);
});

t.test("a libc without statx loses only the kind of stdout", async (t) => {
  t.equal(stdoutMode({ statx: null }), 0);
});

/** A library whose every write fails in this way. */
function failingWith(error) {
  const seen = {};
  const write = () => {
    throw error;
  };
  const streams = fakeOutputs({
    writerFor: () => write,
    exit: (status) => Object.assign(seen, { status }),
    // Unlike a real exit, that one returns, and the library then goes on as if it were exiting.
    changeStatus() {},
  });
  return { ...streams, seen };
}

t.test("each system's word for a reader that has left", async (t) => {
  const ERRORS = {
    "Node 20 on Windows": { code: "EOF" },
    "Deno on Windows": { name: "BrokenPipe", message: "The pipe is being closed. (os error 232)" },
    "a socket on macOS": { code: "ENOTCONN", errno: -57 },
  };
  for (const [system, traits] of Object.entries(ERRORS)) {
    const quiet = failingWith(Object.assign(new Error(), traits));
    quiet.stdout.line("y");
    t.strictSame(quiet.seen, { status: 141 }, system);
    const hooked = failingWith(Object.assign(new Error(), traits));
    hooked.onBrokenPipe(({ code }) => Object.assign(hooked.seen, { code }));
    hooked.stdout.line("y");
    t.strictSame(hooked.seen, { code: "EPIPE" });
  }
});

t.test("macOS numbers its errors otherwise", async (t) => {
  const errors = [
    { code: "EAGAIN", errno: -35 },
    { code: "EAGAIN", message: "(os error 35)" },
    { code: "ENOSPC", errno: -28 },
  ];
  const write = () => {
    throw Object.assign(new Error(), errors.shift());
  };
  t.throws(() => writeAll(write, Uint8Array.of(1)), { code: "ENOSPC" });
  t.equal(describe({ code: "ECONNRESET", errno: -54 }), "Connection reset by peer");
});
