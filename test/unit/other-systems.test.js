import t from "tap";
import { stdoutMode } from "../../shared/sys/libc-write.js";
import { inheritSignals } from "../../shared/yes/signals.js";

t.test("a signal that the system lacks is skipped", async (t) => {
  const restored = [];
  inheritSignals({
    env() {},
    restoreSignal(signal) {
      if (!["SIGINT", "SIGTERM"].includes(signal)) throw new TypeError("no such signal");
      restored.push(signal);
    },
  });
  t.same(restored, ["SIGINT", "SIGTERM"]);
});

t.test("a libc without statx loses only the kind of stdout", async (t) => {
  t.equal(stdoutMode({ statx: null }), 0);
});
