// Opening results files.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { openResults } from "../../bench/cli/saved-runs.js";
import { toTerminal } from "../../bench/report/terminal.js";
import { ROOT, scratch } from "../support/project.js";

const shootout = readFileSync(join(ROOT, "test/saved/shootout-v1.json"), "utf8");
const file = join(scratch(), "in.json");

async function report(content) {
  writeFileSync(file, content);
  const { results, presenter } = await openResults(file);
  return toTerminal(presenter.present(results), { colour: false, full: true });
}

function changed(change) {
  const results = JSON.parse(shootout);
  change(results);
  return JSON.stringify(results);
}

t.test("a file that an editor has saved again gives the same report", async (t) => {
  const pretty = `\ufeff${JSON.stringify(JSON.parse(shootout), null, 2).replaceAll("\n", "\r\n")}`;
  for (const encoding of ["utf8", "utf16le"])
    t.equal(await report(Buffer.from(pretty, encoding)), await report(shootout));
});

t.test("a start time in another zone is shown in UTC", async (t) => {
  const results = { ...JSON.parse(shootout), started: "2027-01-01T03:00:00+05:30" };
  t.match(await report(JSON.stringify(results)), "Started 2026-12-31 21:30 UTC");
});

t.test("a damaged file gets its cause", async (t) => {
  for (const [content, cause] of [
    ["", /in.json is empty/],
    [shootout.slice(0, 999), /is not JSON, or is cut short/],
    ["```json\n{}", /in.json is not JSON[^\n]*$/],
    ["null", /is not a results file/],
    [
      shootout.replace('"version":1', '"version":2'),
      /has format version 2; this release reads up to 1/,
    ],
    [
      shootout.replace(/"seconds":[\d.]+/, '"seconds":"1"'),
      /damaged at cases\[1\].samples\[0\].seconds: .*expected number/,
    ],
    [shootout.replace('"machine"', '"m"'), /damaged at machine/],
    [changed((run) => Object.assign(run, { benchmark: "constructor" })), /damaged at benchmark/],
    [changed(({ cases }) => cases.push(cases[1])), /'GNU yes' under 'pv' is there twice/],
    [
      changed(({ cases }) => cases[1].samples.push(cases[0].samples[0])),
      /damaged at cases\[1\].samples\[10\].bytes/,
    ],
  ]) {
    await t.rejects(report(content), cause);
  }
});

t.test("a number that nothing could have measured is refused", async (t) => {
  for (const [field, value, cause] of [
    ["seconds", "1e-320", /seconds: 1e-320 is too small to be a measurement/],
    ["writerCpu", "1e-320", /writerCpu: .* too small/],
    ["bytes", "1e308", /bytes: .* too large/],
    ["stolen", "1e308", /load.stolen: .* too large/],
    ["bytes", "1e999", /damaged at .*bytes/],
    ["firstByteMs", "0", /damaged at cases\[\d+\].samples\[0\]/],
  ]) {
    const content = shootout.replace(new RegExp(`(?<="${field}":)[\\d.e-]+`), value);
    await t.rejects(report(content), cause);
  }
});

t.test("the most extreme numbers that are let in give finite figures", async (t) => {
  const extremes = changed(({ cases }) => {
    for (const [i, result] of cases.entries()) {
      result.samples = result.samples.slice(0, 2).map((sample, round) => {
        const [seconds, bytes] = (i + round) % 2 ? [1e-12, 1e18] : [1e18, 1e-12];
        return "bytes" in sample ? { ...sample, seconds, bytes, writerCpu: 1e-24 } : sample;
      });
    }
  });
  writeFileSync(file, extremes);
  const { results, presenter } = await openResults(file);
  const text = JSON.stringify(presenter.present(results), (_, value) =>
    typeof value === "number" ? `${value}` : value,
  );
  t.notMatch(text, /NaN|Infinity|∞/);
});
