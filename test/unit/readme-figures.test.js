// The README quotes the lowest of its sittings.
import t from "tap";
import { present } from "../../bench/suites/shootout/present.js";
import {
  controlClaim,
  libraryClaim,
  loopClaim,
  lowestHeadline,
  pictureTag,
  portsClaim,
} from "../../scripts/readme-figures.js";
import { simulate, speeds } from "../support/fake-executor.js";
import { caseOf, runOf } from "../support/made-up-runs.js";

async function headline(uutils) {
  const args = ["--rounds=2", "--reader=pv", "--add=uutils=uu", "--add=C control=c"];
  return (await simulate(args, { speedOf: speeds({ "-c uu": uutils, "-c c": 36, "/yes": 48 }) }))
    .results;
}

t.test("the claim, the picture and the control come from the lowest sitting", async (t) => {
  const sittings = await Promise.all([16, 32, 24].map(headline));
  const claim = "at least 1.5 times as fast as the fastest rival";
  t.match(portsClaim(sittings), `${claim}, uutils.`);
  t.match(pictureTag(present(lowestHeadline(sittings))), `${claim} (uutils).`);
  t.match(controlClaim(sittings), /36 GiB\/s .* 1.1 times the speed of uutils, and 0.75 times /);
  const level = await headline(48);
  t.throws(() => portsClaim([...sittings, level]), /reword the README/);
});

t.test("the three loops are quoted from one sitting, against plain writes", async (t) => {
  async function loops(gnu, version = "9.1") {
    const { results } = await simulate(["ladder", "--rounds=2", "--only=06- node,07-,10-"], {
      speedOf: speeds({ "06-": 2, "07-": 1, "10-": 3, yes: gnu }),
      findGnu: () => ({ name: "GNU yes", path: "yes", version }),
    });
    return results;
  }
  const sittings = [await loops(2), await loops(4), await loops(3)];
  t.strictSame(
    ["node", "deno", "bun"].map((runtime) => loopClaim(sittings, runtime)),
    [
      ["2.0", "0.50"],
      ["1.0", "0.25"],
      ["3.0", "0.75"],
    ].map(
      ([speed, ratio]) =>
        `This loop wrote ${speed} GiB/s, which is ${ratio} times the speed of GNU yes 9.1.`,
    ),
  );
  const unfair = await loops(20, "9.11");
  t.throws(() => loopClaim([unfair], "node"), /plain writes/);
});

t.test("the library's figure is that of its worst runtime in its worst sitting", async (t) => {
  const way = (group, runtime, rate) =>
    caseOf(
      { name: `${group} on ${runtime}`, group, runtime, facts: { lines: 1 } },
      [rate, rate],
      () => ({ seconds: 1 / rate }),
    );
  const sitting = (node, bun) =>
    runOf(
      "lines",
      Object.entries({ node, bun }).flatMap(([runtime, rate]) => [
        way("console.log", runtime, 1),
        way("yes-ports/stdout template", runtime, rate),
      ]),
    );
  t.match(libraryClaim([sitting(30, 20), sitting(40, 16), sitting(18, 25)]), "at least 16 times");
});
