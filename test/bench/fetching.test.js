// What compare.sh finds on PATH, and what it fetches into a clone.
// Needs Linux: /proc
import { mkdirSync, readdirSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import t from "tap";
import { needs, pathOf } from "../support/needs.js";
import { copyOf, ENV, NODE20, NODE26, ROOT, scratch } from "../support/project.js";
import { launch, shell, until } from "../support/shell.js";

function writeScript(path, code) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${code}\n`, { mode: 0o755 });
}

/** Evaluates a call of bench/process/programs.js, with only the folder `path` on PATH. */
async function ask(call, { root = ROOT, node = NODE20, path, installs = "1" }) {
  const load = (file) => `await import("${pathToFileURL(join(root, "bench/process", file))}")`;
  const code = `console.log(JSON.stringify(await (${load("programs.js")}).${call}));
    await (${load("cleanup.js")}).cleanUp();`;
  const { stdout, stderr } = await shell(
    'PATH=$1 "$2" --input-type=module -e "$3"',
    [path, node, code],
    {
      env: { YES_PORTS_INSTALL_RUNTIMES: installs },
    },
  );
  if (!stdout) throw new Error(stderr);
  return { answer: JSON.parse(stdout), stderr };
}

t.jobs = 3;
t.test("the baseline is found by what it is", needs("GNU yes"), async (t) => {
  const [folder, gnu] = [scratch(), pathOf("yes")];
  writeScript(join(folder, "yes"), "echo y");
  const baseline = async (path) => (await ask('findGnu("yes")', { path })).answer.name;
  t.equal(await baseline(`${folder}:${dirname(gnu)}`), "GNU yes", "behind an impostor");
  t.equal(await baseline(folder), "yes (not GNU)");
  symlinkSync(gnu, join(folder, "gyes"));
  t.equal(await baseline(folder), "GNU yes", "as gyes");
});

t.test("a fetched Deno and Bun meet the pinned Node", async (t) => {
  const root = copyOf("bench", "shared", "node");
  symlinkSync(join(ROOT, "node_modules"), join(root, "node_modules"));
  const [empty, own] = [scratch(), scratch()];
  for (const [name, version] of Object.entries({ deno: "deno 2.0.0", bun: "1.0.0" })) {
    writeScript(join(root, ".runtimes", name, "bin", name), `echo ${version}`);
    writeScript(join(own, name), `echo ${version}`);
  }
  const fetched = join(root, ".runtimes/node26/bin/node");
  writeScript(join(root, "scripts/install-runtime.sh"), 'echo "fetching $1" >&2');
  writeScript(fetched, `exec "${NODE26}" "$@"`);
  async function nodeOf(given, how) {
    const call = `findRuntimes(${JSON.stringify(given)})`;
    const { answer, stderr } = await ask(call, { root, path: empty, ...how });
    const { path, caution } = answer.find(({ name }) => name === "node");
    return {
      path,
      caution,
      fetches: stderr.includes("fetching node26"),
      warns: /Warning/.test(stderr),
    };
  }
  const kept = { path: /node20/, fetches: false, warns: false };
  t.match(await nodeOf([]), { path: fetched, fetches: true, warns: false });
  t.match(await nodeOf([], { path: own }), kept, "the user's own Deno and Bun");
  t.match(await nodeOf([], { installs: "" }), kept, "the installed command");
  t.match(await nodeOf([{ name: "node", value: NODE20 }]), kept, "--runtime");
  t.match(await nodeOf([], { node: NODE26 }), { ...kept, path: /node26/ }, "a Node that is as new");

  const fallsBack = { path: /node20/, caution: "older Node on PATH", fetches: true, warns: true };
  writeScript(fetched, "exit 127");
  t.match(await nodeOf([]), fallsBack, "one that cannot run");
  rmSync(fetched);
  t.match(await nodeOf([]), fallsBack, "one that could not be fetched");
});

t.test("two first runs take turns to install, and Ctrl-C there gives 130", async (t) => {
  const cwd = copyOf("compare.sh", "package-lock.json", "scripts/lock.sh");
  utimesSync(join(cwd, "package-lock.json"), 0, 0);
  const script = (name, code) => writeScript(join(cwd, "bin", name), code);
  const start = () =>
    launch("exec ./compare.sh", [], { cwd, env: { PATH: `${cwd}/bin:${ENV.PATH}` } });
  const sleep = pathOf("sleep");
  script("yes-compare", "echo ran");
  // A run sleeps only while it waits for the lock, and the install goes on until one has done so.
  script("sleep", `touch waited; exec ${sleep} 0.02`);
  script(
    "npm",
    `mkdir node_modules || exit
    until [ -e waited ]; do ${sleep} 0.02; done; touch node_modules/.package-lock.json`,
  );
  t.match(await Promise.all([start().ended, start().ended]), [
    { stdout: "ran" },
    { stdout: "ran" },
  ]);

  rmSync(join(cwd, "node_modules"), { recursive: true });
  script("npm", `trap 'exit 1' INT; sh -c 'echo started; exec ${sleep} 1000'`);
  const run = start();
  await until(() => run.stderr.includes("started"), "the install");
  process.kill(-run.child.pid, "SIGINT");
  t.strictSame([(await run.ended).status, readdirSync(join(cwd, ".runtimes"))], [130, []]);
});
