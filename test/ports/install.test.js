// The package as a user gets it, by the manual's own commands: from a folder, and from git.
// Needs Linux: FFI and /proc
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import t from "tap";
import { behavesAsYes, foreignProject } from "../support/installed-yes.js";
import { commandsIn } from "../support/manual.js";
import { needs } from "../support/needs.js";
import { copyOf, ENV, NODE20, ROOT, scratch } from "../support/project.js";
import { FULL } from "../support/sampling.js";
import { must, shell } from "../support/shell.js";

const cwd = foreignProject();
const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const { dependencies, optionalDependencies, ...alone } = manifest;

// Fetching the dependencies is most of an install's cost, so only a full run leaves that to npm.
const source = copyOf(...manifest.files.filter((path) => !path.startsWith("!")));
if (!FULL) writeFileSync(join(source, "package.json"), JSON.stringify(alone));

/** Lends the installed package those of the clone's packages that npm would have fetched. */
function lendDependencies(prefix) {
  const { packages } = JSON.parse(readFileSync(join(ROOT, "package-lock.json"), "utf8"));
  for (const [path, { dev }] of Object.entries(packages)) {
    const isTopLevel = path.lastIndexOf("node_modules/") === 0;
    if (dev || !isTopLevel || !existsSync(join(ROOT, path))) continue;
    const link = join(prefix, "lib/node_modules/yes-ports", path);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(ROOT, path), link);
  }
}

/** Runs one of the manual's commands for a user with an empty home. Returns the prefix. */
async function install(t, line) {
  const HOME = join(scratch(), "a home");
  const prefix = join(HOME, ".local");
  const env = { HOME, npm_config_prefix: prefix, npm_config_userconfig: join(ENV.HOME, ".npmrc") };
  await must(line, [], { cwd: source, env });
  if (!FULL) lendDependencies(prefix);
  t.strictSame(readdirSync(join(prefix, "bin")).sort(), [
    "yes-bun",
    "yes-compare",
    "yes-deno",
    "yes-node",
  ]);
  return prefix;
}

async function portsWork(t, bin, thoroughly) {
  for (const runtime of ["node", "deno", "bun"]) {
    const yes = join(bin, `yes-${runtime}`);
    if (thoroughly) await behavesAsYes(t, yes, { cwd });
    const link = join(scratch(), "yes");
    symlinkSync(yes, link);
    t.equal((await shell('"$1" | head -1', [link])).stdout, "y\n", "linked under another name");
  }
}

async function raceWorks(t, bin) {
  t.match(await shell('"$1" race --add=a=true --rounds=1', [join(bin, "yes-compare")]), {
    status: 0,
  });
}

async function benchmarksFindTheirFiles(t, bin) {
  const onlyNode = scratch();
  symlinkSync(NODE20, join(onlyNode, "node"));
  const compare = (path, words) =>
    shell(`PATH=$2 "$1" ${words}`, [join(bin, "yes-compare"), path], { cwd });
  const bare = await compare(
    onlyNode,
    "--quick --rounds 1 --duration 0.1 --only auto --full --html out.html",
  );
  t.match(bare, {
    status: 0,
    stdout: /node auto +[~*]*\d.*deno auto +skipped: deno is not installed.*bun auto +skipped/s,
  });
  t.match(bare.stdout, /pv is not installed, so a stand-in.*Through a stand-in for pv/s);
  t.match(await compare(ENV.PATH, "ladder --quick --rounds 1 --duration 0.1 --only '07 deno'"), {
    status: 0,
    stdout: /deno +[~*]*\d/,
  });
  // A long line leaves few sizes to sweep.
  const long = FULL ? "" : `--line ${"y".repeat(70_000)}`;
  t.match(await compare(ENV.PATH, `sizes --quick --duration 0.1 --only 'deno sync' ${long}`), {
    status: 0,
    stdout: "picked",
  });
}

const installsIn = (page) =>
  commandsIn(page)
    .filter((line) => line.startsWith("npm install -g"))
    .map((line) => line.split(" #")[0].trim());
const [fromFolder, fromGit] = installsIn("docs/compatibility.md");

t.test("the README installs as the manual does", async (t) => {
  for (const line of installsIn("README.md")) t.equal(line, fromFolder);
});

t.test(fromFolder, async (t) => {
  const prefix = await install(t, fromFolder);
  const bin = join(prefix, "bin");
  const listing = () => must('find "$1" -printf "%p %T@\\n" | sort | cksum', [prefix]);
  const before = await listing();
  await portsWork(t, bin, true);
  await raceWorks(t, bin);
  await benchmarksFindTheirFiles(t, bin);
  t.equal(await listing(), before, "nothing was written into the installation");
});

t.test(fromGit, needs("git"), async (t) => {
  await must(
    "git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm test",
    [],
    { cwd: source },
  );
  const bin = join(await install(t, fromGit), "bin");
  await portsWork(t, bin, FULL);
  if (FULL) await raceWorks(t, bin);
});
