// Bad input through the real command. unit/options.test.js has the rest of the cases.
import { readdirSync } from "node:fs";
import t from "tap";
import { compare } from "../support/compare.js";

t.jobs = 2;
for (const [words, cause] of [
  ["sprint", "unknown command 'sprint'"],
  ["--pin=9999", /CPU 9999 is not available|this needs Linux/],
  ["--html=no/such/page.html", "cannot write no/such/page.html: No such file or directory"],
  ["report a.json", "cannot read a.json: No such file or directory"],
  ["backpressure --watch=99", "there is no lesson '99'"],
  ["backpressure --script=a.js", "cannot read a.js"],
  ["reads --size=1GiB --count=100000", "--size times --count is 97.7 TiB"],
  ["reads --dir=nowhere", "--dir: cannot write in nowhere"],
]) {
  t.test(words, async (t) => {
    const { status, stdout, stderr, cwd } = await compare(words.split(" "));
    t.same([status, stdout, readdirSync(cwd)], [2, "", []], "refused before anything runs");
    t.match(stderr, /^compare: [^\n]+\n$/);
    t.match(stderr, cause);
  });
}

t.test("--help", async (t) => {
  for (const command of ["shootout", "report"]) {
    t.match(await compare([command, "--help"]), { status: 0, stdout: /^Usage: .*--html FILE/s });
  }
});
