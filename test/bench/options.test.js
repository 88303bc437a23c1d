import { readdirSync } from "node:fs";
import t from "tap";
import { COMMANDS } from "../../bench/options.js";
import { compare } from "../support/compare.js";

t.jobs = 2;
for (const [words, cause] of [
  ["race", "unknown command 'race'"],
  ["sizes more", "unexpected argument 'more'"],
  ["--turbo", "--turbo"],
  ["--rounds", "--rounds"],
  ["--rounds=0", "--rounds needs a whole number from 1 to 1000, not '0'"],
  ["--rounds=2.5", "--rounds needs a whole number"],
  ["--duration=1e9", "--duration needs a number"],
  ["--reader=cat", "--reader needs pv, pv-C or drain"],
  ["sizes --reader=pv,drain", "only the shootout takes several"],
  ["--pin=9999", "CPU 9999 is not available"],
  ["--add=yes", "--add needs NAME=VALUE"],
  ["--add=a=yes --add=a=yes", "the name 'a' is taken"],
  ["--only=perl", "nothing matches 'perl'"],
  ["--baseline=perl", "no contender is named 'perl'"],
  ["--size=1kB", "--size does not apply to shootout"],
  ["--html=no/such/page.html", "cannot write no/such/page.html: No such file or directory"],
  ["--json=.", "it is a folder"],
  ["--json=/proc/results", "cannot write /proc/results"],
  ["--json=a --csv=./a", "is also the --json file"],
  ["report", "report needs a results file"],
  ["report a.json", "cannot read a.json: No such file or directory"],
  ["backpressure --watch=99", "there is no lesson '99'"],
  ["backpressure --script=a.js", "cannot read a.js"],
  ["reads --size=big", "--size needs a size"],
  ["reads --size=1GiB --count=100000", "--size times --count"],
  ["reads --dir=nowhere", "--dir: cannot write in nowhere"],
]) {
  t.test(words, async (t) => {
    const { status, stdout, stderr, cwd } = await compare(words.split(" "));
    t.same([status, stdout, readdirSync(cwd)], [2, "", []], "refused before anything runs");
    t.match(stderr, /^compare: [^\n]+\n$/);
    t.match(stderr, cause);
  });
}

t.test("every command has a --help", async (t) => {
  for (const command of Object.keys(COMMANDS)) {
    t.match(await compare([command, "--help"]), { status: 0, stdout: /^Usage: .*--html FILE/s });
  }
});
