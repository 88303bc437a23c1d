// The reader against a simple model. It starts no process, but takes too long for the unit tests.
import t from "tap";
import { FULL } from "../support/sampling.js";
import { firstMismatch } from "../support/stdin-model.js";

t.test("any calls with any options, on input cut at random places, match the model", async (t) => {
  t.equal(await firstMismatch(0, FULL ? 10_000 : 200), undefined);
});
