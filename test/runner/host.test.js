// The tests do not depend on the programs or the settings that the user has.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import t from "tap";
import { IMPORT_TAP, PASS, suiteOf } from "../support/made-up-suite.js";
import { run } from "../support/portable.js";
import { BUN, ENV, scratch } from "../support/project.js";
import { shell } from "../support/shell.js";

/** What a user's shell has, unlike a child of the tests. */
const NEW_RUN = { YES_TEST_HOME: undefined, TEST_RUNTIMES: join(dirname(BUN), "../..") };

t.test("a test whose program is missing is skipped by name, or fails if required", async (t) => {
  const cwd = suiteOf({
    a: `${IMPORT_TAP} import { needs } from "../support/needs.js";
      t.test("traces", needs("strace", "taskset"), async (t) => t.fail());
      t.test("is skipped for another reason", { skip: "why" }, async (t) => t.fail());
      t.test("needs nothing", needs(), async (t) => t.pass());`,
    b: 'import { fileNeeds } from "../support/needs.js"; fileNeeds("chromium"); process.exit(1);',
  });
  const runner = (...flags) =>
    run([process.execPath, "test/run.js", ...flags], { cwd, env: { ...NEW_RUN, PATH: "/none" } });
  const advice = [
    "Some tests did not run, because these programs are missing: chromium, strace, taskset",
    "On Debian, get them all as root with: apt-get install chromium strace util-linux",
  ];
  for (const [flags, status, label, totals] of [
    [[], 0, "skip  ", "1 passed, 0 failed, 3 skipped"],
    [["--require-programs"], 1, "FAILED", "1 passed, 2 failed, 1 skipped"],
  ]) {
    const result = await runner(...flags);
    const lines = result.stdout.trimEnd().split("\n");
    t.strictSame([result.status, lines.slice(-3)], [status, [...advice, totals]]);
    t.ok(lines.includes(`${label} traces (missing: strace, taskset)`));
    t.ok(lines.includes(`${label} b.test.js (missing: chromium)`));
  }
});

t.test(
  "no setting of the user's reaches a test or its children, except the registry",
  async (t) => {
    const home = join(scratch(), "a user's home");
    mkdirSync(home);
    const noise = (name, code) => {
      writeFileSync(join(home, name), code);
      return join(home, name);
    };
    const script = noise(".bashrc", "echo noise");
    const preload = JSON.stringify(noise("noise.cjs", 'console.log("noise")'));
    noise(".bunfig.toml", `preload = [${preload}]`);
    noise(".npmrc", `prefix=/noise\nignore-scripts=true\n@ours:registry=http://\${OURS}/`);
    const before = readdirSync(home);
    const hostile = {
      ...Object.fromEntries(
        ["LANG", "LC_ALL", "TZ", "TERM", "COLUMNS", "CI", "FORCE_COLOR", "POSIXLY_CORRECT"]
          .concat("DENO_DIR", "DENO_V8_FLAGS", "GIT_DIR", "TAP_GREP", "npm_config_tag")
          .map((name) => [name, "noise"]),
      ),
      HOME: home,
      XDG_CONFIG_HOME: home,
      SHLVL: undefined,
      BASH_ENV: script,
      ENV: script,
      NODE_OPTIONS: `--require ${preload}`,
      BUN_OPTIONS: `--preload ${preload}`,
      OURS: "ours.invalid",
      npm_config_registry: "http://registry.invalid/",
      https_proxy: "http://proxy.invalid/",
    };
    const cwd = suiteOf({
      a: `import { writeFileSync } from "node:fs";
      import { must, shell } from "../support/shell.js";
      const script = 'umask; date +%Z; node -p 1; bun -p 2; deno eval -p 3; echo "[$https_proxy]"';
      // Node's pipes are sockets, and bash reads its start-up files when its stdin is one.
      const { stdout, stderr } = await shell(script, [], { stdio: "pipe" });
      const npm = await must("npm config get registry @ours:registry ignore-scripts tag; echo $https_proxy");
      writeFileSync("seen", JSON.stringify({ env: process.env, printed: stdout + stderr, npm }));
      ${PASS}`,
    });
    const settings = Object.entries({ ...ENV, ...NEW_RUN, ...hostile })
      .filter(([, value]) => value !== undefined)
      .map((pair) => pair.join("="));
    t.match(await shell('umask 077; env -i "$@" node test/run.js', settings, { cwd }), {
      status: 0,
    });

    const { env, printed, npm } = JSON.parse(readFileSync(join(cwd, "seen"), "utf8"));
    t.notMatch(JSON.stringify(env), /noise|user's home|invalid/);
    t.equal(printed, "0022\nUTC\n1\n2\n3\n[]\n");
    t.strictSame(npm.split("\n"), [
      "registry=http://registry.invalid/",
      "@ours:registry=http://ours.invalid/",
      "ignore-scripts=false",
      "tag=latest",
      "http://proxy.invalid/",
    ]);
    t.strictSame(readdirSync(home), before, "nothing is written in the user's home");
  },
);
