// Needs Linux: evicting files, and /proc to prove it
import { readdirSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { csvParse } from "d3-dsv";
import t from "tap";
import { contentOf } from "../../bench/suites/reads/content.js";
import { makeFiles } from "../../bench/suites/reads/files.js";
import { compare, startCompare } from "../support/compare.js";
import { NODE20, ROOT, scratch } from "../support/project.js";
import { FULL } from "../support/sampling.js";
import { shell, until } from "../support/shell.js";

const reads = (words, options) => compare(["reads", "--quick", "--csv=r.csv", ...words], options);
/** Every strategy, and on every runtime a cached workload, an uncached one and a server. */
const SOME =
  "--only=node cached 3.3 file 100 times,loop 100 uncached,loop 6.5,deno.readFile 3.3 100 times,bun.file 3.3 100 times,server";
const rowsOf = (run) => csvParse(run.read("r.csv"));

/** Files can be evicted from the cache on ext4, XFS and Btrfs. */
const EVICTS = [0xef53, 0x58465342, 0x9123683e];

t.jobs = 2;
t.test("every strategy, workload and runtime", async (t) => {
  const run = await reads(["--json=r.json", ...(FULL ? [] : [SOME])]);
  t.equal(run.status, 0);
  const rows = rowsOf(run);
  const batches = rows.filter(({ group }) => group === "batch");
  t.equal(new Set(batches.map(({ name }) => name)).size, 10);
  if (FULL) t.equal(batches.length, 5 * (8 + 9 + 9));
  const hasFigures = (row) => row.reads_per_second > 0 && row.longest_stall_ms > 0;
  const isCold = ({ condition }) => condition.includes("uncached");
  t.strictSame(
    batches.filter((row) => !isCold(row) && !hasFigures(row)),
    [],
  );
  t.match(
    batches.find((row) => /^F/.test(row.name) && /3.3 kB file 100 times/.test(row.condition)),
    { article_percent: "140" },
  );

  const { cases } = run.json("r.json");
  const skip = !EVICTS.includes(statfsSync("/var/tmp").type) && "/var/tmp is on no usual disk";
  t.test("uncached bytes came from the disk", { skip }, async (t) => {
    t.strictSame(
      batches.filter((row) => isCold(row) && !hasFigures(row)),
      [],
    );
    const unproved = cases.filter(
      ({ facts, samples: [one] }) => facts.cold && !(one.diskBytes >= facts.size * facts.count),
    );
    t.strictSame(unproved, []);
  });
  const loops = cases
    .filter(({ facts }) => facts.strategy === "A")
    .flatMap(({ samples }) => samples);
  t.ok(
    loops.every(({ stallMs, seconds }) => stallMs >= seconds * 999),
    "a blocking loop is one long stall",
  );

  for (const { name, runtime, order } of rows.filter(({ group }) => group === "server")) {
    t.match(
      order,
      name === "blocking"
        ? /^P1 starts, P1 ends, P2 starts, P2 ends$/
        : /^(P[12] (starts|ends)(, |$)){4}$/,
      `${runtime} ${name}`,
    );
  }
  t.ok(
    rows.some(({ order }) => order.startsWith("P1 starts, P2 starts")),
    "non-blocking reads overlap",
  );
  t.match(run.stdout, /Start-up is not counted.*A script can use.*conclusions today.*== Verdict/s);
});

t.test("a folder in memory gives no cold figure", async (t) => {
  const dir = scratch("/dev/shm");
  const run = await reads([`--dir=${dir}`, "--size=64KiB", "--count=20", "--only=node loop"]);
  t.match(rowsOf(run), [
    { condition: "a cached 65.536 kB file 20 times", state: "ok" },
    {
      condition: "20 uncached 65.536 kB files",
      state: "skipped",
      reason: /tmpfs/,
      reads_per_second: /^$/,
    },
  ]);
  t.strictSame([run.status, readdirSync(dir)], [0, []]);
});

t.test("the open-file limit is an outcome", async (t) => {
  const run = await reads(["--count=1000", "--only=node readFile all times,node pool times"], {
    script: 'ulimit -n 200; exec "$@"',
    // Node 26 stays under this limit.
    node: NODE20,
  });
  t.equal(run.status, 0);
  const rows = Object.fromEntries(
    rowsOf(run).map((row) => [row.name[0], `${row.state} ${row.reason}`]),
  );
  t.match(rows, { E: "stopped hit the open-file limit", H: "ok" });
});

t.test("wrong bytes are noticed", async (t) => {
  const folder = join(scratch(), "files");
  await makeFiles(folder, 3300, 2);
  const job = JSON.stringify({
    strategy: "E",
    folder,
    size: 3300,
    distinct: true,
    first: 0,
    count: 2,
  });
  const run = async () =>
    (
      await shell('echo | "$@" | tail -1', [
        NODE20,
        join(ROOT, "bench/suites/reads/worker.js"),
        job,
      ])
    ).stdout;
  t.match(await run(), '"seconds"');
  for (const content of [
    contentOf(0, 3300),
    contentOf(1, 3299),
    contentOf(1, 3300).fill(0, 700, 702),
  ]) {
    writeFileSync(join(folder, "1"), content);
    t.match(await run(), /"error":.*bytes/);
  }
});

t.test("Ctrl-C removes the files", async (t) => {
  const dir = scratch();
  const run = startCompare(["reads", `--dir=${dir}`]);
  await until(() => readdirSync(dir, { recursive: true }).length > 50, "the files");
  run.child.kill("SIGINT");
  t.strictSame([(await run.ended).status, readdirSync(dir), run.leftovers()], [130, [], []]);
});
