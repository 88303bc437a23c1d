import { readdirSync } from "node:fs";
import t from "tap";
import { BadInput } from "../../bench/base/errors.js";
import { COMMANDS } from "../../bench/cli/command.js";
import { checkExports } from "../../bench/cli/exports.js";
import { helpFor } from "../../bench/cli/help.js";
import { parseCommandLine } from "../../bench/cli/parse.js";
import { simulate } from "../support/fake-executor.js";
import { scratch } from "../support/project.js";

t.test("bad input is refused with its cause", async (t) => {
  const folder = scratch();
  for (const [words, cause] of [
    ["sizes more", "unexpected argument 'more'"],
    ["--turbo", "--turbo"],
    ["--rounds", "--rounds"],
    ["--rounds=0", "--rounds needs a whole number from 1 to 1000, not '0'"],
    ["--rounds=2.5", "--rounds needs a whole number"],
    ["--duration=1e9", "--duration needs a number"],
    ["--reader=cat", "--reader needs pv, pv-C or drain"],
    ["sizes --reader=pv,drain", "only the shootout takes several"],
    ["--to=udp", "--to needs pipe, socket, tcp or file"],
    ["--bytes=1T", "--bytes needs a size"],
    ["--bytes=1M --reader=pv", "--reader is for an endless run"],
    ["--to=file --bytes=1M", "at least 64 MiB"],
    ["race", "race needs --add"],
    ["race true -- x", "what follows -- goes to a --script, and there is none"],
    ["race true ", "a command to race is empty"],
    ["race true --expect-status=256", "--expect-status needs a whole number from 0 to 255"],
    ["race --script=DIR/none.js --script=/dev/null", "none.js: No such file"],
    ["help sprint", "unknown command 'sprint'"],
    ["check", "check needs a command"],
    ["check --ignore=all true", "--ignore needs cut-output"],
    ["diff a.json", "diff needs two results files"],
    ["--csv=- --markdown=-", "is also the --markdown file"],
    ["--add=yes", "--add needs NAME=VALUE"],
    ["--add=a=yes --add=a=yes", "the name 'a' is taken"],
    ["--only=perl", "nothing matches 'perl'"],
    ["--baseline=perl", "no contender is named 'perl'"],
    ["--size=1kB", "--size does not apply to shootout"],
    ["--json=.", "it is a folder"],
    ["--json=/proc/results", "cannot write /proc/results"],
    ["--json=DIR/a --csv=DIR/./a", "is also the --json file"],
    ["report", "report needs a results file"],
    ["reads --size=big", "--size needs a size"],
  ]) {
    const args = words.replaceAll("DIR", folder).split(" ");
    async function run() {
      checkExports(parseCommandLine(args, COMMANDS).options, []);
      await simulate(args);
    }
    const error = await run().catch((error) => error);
    t.ok(error instanceof BadInput, words);
    t.match(error.message, cause);
  }
  t.strictSame(readdirSync(folder), []);
});

t.test("an option may come before its command", async (t) => {
  t.match(parseCommandLine(["--rounds", "2", "sizes"], COMMANDS), {
    name: "sizes",
    options: { rounds: 2 },
  });
});

t.test("every command has a --help", async (t) => {
  for (const name of COMMANDS.keys()) {
    // A grade is no report, so it has no exports.
    t.match(helpFor(name, COMMANDS), name === "exercise" ? /^Usage: / : /^Usage: .*--html FILE/s);
    t.notMatch(helpFor(name, COMMANDS), /^.{81}/m);
  }
});

const parse = (words, warn) => parseCommandLine(words.split(" "), COMMANDS, warn);

t.test("help COMMAND is COMMAND --help", async (t) => {
  for (const [words, name] of [
    ["help", "shootout"],
    ["help help", "shootout"],
    ["help diff", "diff"],
  ])
    t.match(parse(words), { name, options: { help: true } });
  t.strictSame(parse("check -- help --help").options, {});
  t.notMatch(helpFor("race", COMMANDS), /engine|sync|GNU/);
});

t.test("what follows -- is check's command, and the arguments of race's scripts", async (t) => {
  t.strictSame(parse("--strict check -- ls -- -l").operands, ["ls", "--", "-l"]);
  const { operands, options } = parse("--quick race a --script=s b -- --rounds c");
  t.strictSame(operands, ["a", "b"]);
  t.strictSame(options, { quick: true, script: ["s"], "": ["--rounds", "c"] });
  t.strictSame(parse("race a --").operands, ["a"]);
});

t.test("no repeated option is dropped in silence", async (t) => {
  const warnings = [];
  const warn = (text) => warnings.push(text);
  parse("--quick --quick --pin=0 --pin=0,0 --rounds=2 --rounds=02 --only=a --only=b", warn);
  t.strictSame(warnings, []);
  t.equal(parse("backpressure --script=a --script=b", warn).options.script, "b");
  t.equal(parse("--rounds=2 --rounds=3", warn).options.rounds, 3);
  t.strictSame(warnings, [
    "--script takes one value, so only the last is used: 'b'",
    "--rounds takes one value, so only the last is used: '3'",
  ]);
});
