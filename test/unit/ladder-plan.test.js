// A lesson that only queues its output either stalls or reaches the memory cap. In a real run,
// timing decides which, so each ending is forced here.
import t from "tap";
import { EarlyEnd, TimedOut } from "../../bench/base/errors.js";
import { simulate } from "../support/fake-executor.js";
import { QUEUEING_ENDS } from "../support/ladder.js";

const QUEUES = "03 node";
const WAITS = "06 node";
const ended = (capped) => new EarlyEnd({ capped, stderr: "", exitDescription: "was killed" });

/** Returns the lesson's case. Its first step is the check of its bytes, and its second is a sample. */
async function caseOf(lesson, step, atThatStep) {
  const speedOf = (command, { log }) =>
    command.includes("lessons") && log.filter((one) => one.command === command).length === step
      ? atThatStep()
      : 1;
  const { results } = await simulate(["ladder", "--rounds=1", `--only=${lesson}`], { speedOf });
  return results.cases[0];
}

const throwing = (error) => () => {
  throw error;
};
const stopped = (stoppedFor) => ({
  state: "stopped",
  reason: QUEUEING_ENDS[stoppedFor],
  facts: { stoppedFor },
});

for (const step of [1, 2]) {
  t.test(`a lesson that queues is stopped and not failed, in step ${step}`, async (t) => {
    t.hasStrict(await caseOf(QUEUES, step, throwing(ended(true))), stopped("memory"));
    t.hasStrict(await caseOf(QUEUES, step, throwing(new TimedOut("hung"))), stopped("silence"));
  });

  t.test(`any other ending is a failure, in step ${step}`, async (t) => {
    t.equal((await caseOf(QUEUES, step, throwing(ended(false)))).state, "failed");
    t.equal((await caseOf(WAITS, step, throwing(new TimedOut("hung")))).state, "failed");
  });
}

t.test("a sample of only a few bytes is a stall", async (t) => {
  t.hasStrict(await caseOf(QUEUES, 2, () => 1e-7), stopped("silence"));
  t.equal((await caseOf(QUEUES, 2, () => 1)).state, "ok");
});
