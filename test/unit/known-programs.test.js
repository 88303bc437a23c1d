// Verdicts on recordings of real runs.
import t from "tap";
import { judge } from "../../bench/check/judge.js";
import { assertKnown, KNOWN } from "../support/known-programs.js";
import { openRecording, versionOf } from "../support/recordings.js";

t.test("each known program gets its true findings", async (t) => {
  for (const program of KNOWN) {
    const { version, observed } = openRecording(program);
    t.equal(
      version,
      versionOf(program),
      `${program.name} is as recorded; if not, npm run test:record`,
    );
    assertKnown(t, program, judge(observed, "COMMAND"));
  }
});
