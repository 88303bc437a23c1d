// The Bun port, compiled into one file.
// Needs Linux: FFI
import t from "tap";
import { ENGINE_NAMES } from "../../shared/repeat/engines.js";
import { behavesAsYes, foreignProject } from "../support/installed-yes.js";
import { MiB, QUIET_DEATH, reading } from "../support/piped.js";
import { makeBinary } from "../support/ports.js";

t.test("npm run binary", async (t) => {
  const binary = makeBinary();
  await behavesAsYes(t, binary, { cwd: foreignProject() });
  for (const engine of ENGINE_NAMES) {
    const writer = reading(t, [binary, `--engine=${engine}`], "abcdef", { nonBlocking: true });
    await writer.untilBlocked();
    t.equal(await writer.take(20 * MiB), 20 * MiB);
    t.strictSame(await writer.leave(), QUIET_DEATH);
  }
});
