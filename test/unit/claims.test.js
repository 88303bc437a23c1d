// Generates runs of every benchmark that makes claims, and checks each claim and its sentence against
// the samples. The intervals are worked out here, from a printed table of Student's t, so that the
// check shares no code with the reports.
import t from "tap";
import { SUITES } from "../../bench/suites/index.js";
import { caseOf, runOf, throughput } from "../support/made-up-runs.js";
import { FULL } from "../support/sampling.js";

const SEEDS = FULL ? 1000 : 25;
/** The two-sided 95% points of t, for 1 to 7 degrees of freedom. */
const T = [12.7062, 4.30265, 3.18245, 2.77645, 2.57058, 2.44691, 2.36462];
/** That table has six digits, so its intervals may differ from exact ones by this factor. */
const SLACK = 1.0001;
const RUNTIMES = ["node", "deno", "bun"];

/** Returns a source of made-up speeds. They are close, far apart, steady and noisy by turns. */
function makeDice(seed) {
  let state = (seed * 2_654_435_761) % 2_147_483_647;
  function random() {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  }
  const pick = (items) => items[Math.floor(random() * items.length)];
  const rounds = pick([1, 2, 3, 4, 6, 8]);
  const [spread, noise] = [pick([0.02, 0.3, 3]), pick([0.02, 0.1, 0.8])];
  function rates() {
    const [mean, own] = [Math.exp(spread * random()), noise * pick([0.2, 1])];
    const count = random() < 0.05 ? 0 : rounds;
    return Array.from({ length: count }, () => mean * Math.exp(own * (random() - 0.5)));
  }
  return { pick, rates };
}

/** Each case remembers the rates that it was made from, and whether its reader was the limit. */
function made(label, rates, sampleOf, readerBound = false) {
  const result = caseOf(label, rates, (rate) => sampleOf(rate, { readerBound }));
  return { ...result, truth: { rates, readerBound } };
}
const timed = (rate) => ({ seconds: 1 / rate, bytes: 1, writerCpu: 0 });
const onEachRuntime = (groups) =>
  groups.flatMap((group) =>
    RUNTIMES.map((runtime) => ({ name: `${group} on ${runtime}`, group, runtime })),
  );
const others = (...names) => names.map((name) => ({ name, group: name }));
const sameGroup = (one, other) => one.group === other.group && one.condition === other.condition;

/** `rankedWith` says whether two cases take part in the same ranking. */
const BENCHMARKS = {
  shootout: {
    rankedWith: sameGroup,
    generate: ({ rates, pick }) =>
      ["pv", "pv -C"].flatMap((condition) =>
        [...others("GNU yes", "uutils"), ...onEachRuntime(["zero-copy", "sync", "native"])].map(
          (label) =>
            made(
              { ...label, condition, facts: { reader: condition } },
              rates(),
              (rate, how) => ({ ...throughput(rate, how), peakBytes: null }),
              pick([true, false, false]),
            ),
        ),
      ),
  },
  race: {
    rankedWith: () => true,
    generate: ({ rates, pick }) =>
      [..."pqrstuv".slice(0, pick([1, 2, 3, 7]))].map((name) => made({ name }, rates(), timed)),
  },
  ladder: {
    generate: ({ rates }) =>
      [...others("GNU yes"), ...onEachRuntime(["01-first", "05-middle", "12-last"])].map((label) =>
        made({ ...label, facts: { reader: "pv" } }, rates(), throughput),
      ),
  },
  lines: {
    rankedWith: sameGroup,
    generate: ({ rates }) =>
      [
        ...others("C printf"),
        ...onEachRuntime(["console.log", "joined by hand", "yes-ports/stdout template"]),
      ].map((label) => made({ ...label, condition: "CSV", facts: { lines: 1e6 } }, rates(), timed)),
  },
  reads: {
    rankedWith: (one, other) => one.runtime === other.runtime,
    generate: ({ rates }) =>
      onEachRuntime(["D", "E", "H"]).map(({ group: strategy, runtime }) =>
        made(
          { name: `${strategy} way`, runtime, facts: { strategy, size: 1, count: 1 } },
          rates(),
          (rate) => ({ reads: rate, seconds: 1, cpuSeconds: 1, stallMs: 1 }),
        ),
      ),
  },
};

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const speedOf = ({ truth }) => Math.exp(mean(truth.rates.map(Math.log)));

/** Returns the 95% interval of one case's speed over another's. */
function intervalOf(one, other) {
  const logs = one.truth.rates.map((rate, round) => Math.log(rate / other.truth.rates[round]));
  const centre = mean(logs);
  const variance = mean(logs.map((log) => (log - centre) ** 2)) / (logs.length - 1);
  const margin = T[logs.length - 2] * Math.sqrt(variance);
  return { low: Math.exp(centre - margin), high: Math.exp(centre + margin) };
}

const beats = (one, other) => intervalOf(one, other).low * SLACK > 1;
const surelyBeats = (one, other) => intervalOf(one, other).low > SLACK;
const within = (factor) => (one, other) =>
  Math.max(intervalOf(one, other).high, intervalOf(other, one).high) < factor;
const ties = within(SLACK / 0.9);
const surelyTies = within(1 / 0.9 / SLACK);

/** Returns the rules that a statement must keep, each with whether it does. */
function rulesFor({ claim, text }, cases, rankedWith) {
  const [subjects, rivals] = [claim.subjects, claim.rivals].map((own) =>
    own.map((one) => one.case),
  );
  const [first] = subjects;
  const isRanking = rivals.length === 0;
  // The margin between the stream APIs is claimed without a figure.
  const isAmongApis = [...subjects, ...rivals].every(({ group }) => group === "native");
  const field = isRanking
    ? cases.filter((one) => one.samples.length > 0 && rankedWith(one, first))
    : [];
  const [best] = field.toSorted((a, b) => speedOf(b) - speedOf(a));
  const rest = field.filter((one) => !subjects.includes(one));
  // A runtime is compared with other programs and with itself, but a ranking compares them all.
  const pairs = subjects.flatMap((one) =>
    (isRanking ? subjects : rivals)
      .filter((other) => other !== one)
      .filter(
        (other) =>
          isRanking ||
          isAmongApis ||
          !one.runtime ||
          !other.runtime ||
          one.runtime === other.runtime,
      )
      .map((other) => [one, other]),
  );
  const everyPair = (test) => pairs.length > 0 && pairs.every((pair) => test(...pair));
  const waiting = field.filter(({ truth }) => truth.readerBound);
  const outrun = (test) =>
    waiting.length > 1 &&
    waiting.includes(best) &&
    field.every((one) => waiting.includes(one) || (one.samples.length > 1 && test(best, one)));
  const slowest = Math.min(...subjects.map(speedOf));
  const front = {
    "the reader did not decide it": !outrun(surelyBeats),
    "every row left out is slower than those named": rest.every((one) => speedOf(one) < slowest),
    "every row left out was clearly beaten": rest.every((one) => beats(best, one)),
  };
  const atLeast = Number(/at least ([\d.,]+) times/.exec(text)?.[1].replaceAll(",", "") ?? 1);
  const lowest = Math.min(...pairs.map((pair) => intervalOf(...pair).low));

  const byKind = {
    lead: () => ({ ...front, "it has one leader": subjects.length === 1 && rest.length > 0 }),
    margin: () => ({
      "every subject is clearly faster": everyPair(beats),
      "'at least' is no more than the lowest interval allows": atLeast <= lowest * SLACK,
      "'at least' is that low end, rounded": isAmongApis || atLeast > lowest / 1.11,
    }),
    tie: () => ({ ...front, "every interval is within 10%": everyPair(ties) }),
    noisy: () => ({
      ...front,
      "it is not a tie": !everyPair(surelyTies),
      "nobody clearly won": isRanking
        ? subjects.some((one) => one !== best && !surelyBeats(best, one))
        : everyPair((one, other) => !surelyBeats(one, other) && !surelyBeats(other, one)),
    }),
    "reader-limited": () => ({
      "every subject waited, and the rest were beaten":
        outrun(beats) && subjects.every((one) => waiting.includes(one)),
    }),
    "one round": () => ({ "there was one round": first.samples.length === 1 }),
    alone: () => ({ "there was no other": field.length === 1 }),
  };
  const words = {
    lead: / was the fastest/,
    margin: / as fast as | beat /,
    tie: / tied /,
    noisy: / too noisy /,
    "reader-limited": / faster than the reader /,
    "one round": /^One round /,
    alone: / (ran at|took) \d/,
  };
  return {
    ...byKind[claim.kind](),
    "the sentence makes this claim and no other": Object.entries(words).every(
      ([kind, pattern]) => pattern.test(text) === (kind === claim.kind),
    ),
  };
}

const kindsSeen = new Set();
for (const [name, { generate, rankedWith }] of Object.entries(BENCHMARKS)) {
  t.test(`every claim of ${name} is true of its samples`, async (t) => {
    const { present } = await SUITES.get(name).loadPresenter();
    const broken = [];
    let checked = 0;
    for (let seed = 1; seed <= SEEDS; seed++) {
      const cases = generate(makeDice(seed));
      for (const statement of present(runOf(name, cases)).statements) {
        checked++;
        kindsSeen.add(statement.claim.kind);
        for (const [rule, isKept] of Object.entries(rulesFor(statement, cases, rankedWith)))
          if (!isKept) broken.push(`seed ${seed}: "${statement.text}" breaks the rule: ${rule}`);
      }
    }
    t.strictSame(broken, []);
    t.ok(checked > SEEDS, `${checked} claims were checked`);
  });
}

t.test("the runs brought out every kind of claim", async (t) => {
  t.equal(kindsSeen.size, 7);
});
