// How figures are written for people.
import t from "tap";
import { size } from "../../bench/base/numbers.js";

t.test("a size has the unit that suits it", async (t) => {
  t.strictSame([0, 1, 2, 1536].map(size), ["0 bytes", "1 byte", "2 bytes", "1.5 KiB"]);
});
