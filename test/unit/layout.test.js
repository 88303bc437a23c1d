// Imports point one way, and only entry files name a runtime's globals.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import t from "tap";
import { ROOT } from "../support/project.js";

const withoutComments = (source) => source.replace(/\/\*.*?\*\/|^\s*\/\/.*?$/gms, "");

/** Static imports, `import()` and `require`. A computed path is cut where it is computed. */
const targetsIn = (source) =>
  [
    ...withoutComments(source).matchAll(
      /(?:^import |^(?:import|export|\}) [^\n"]*from |\b(?:import|require|getBuiltinModule)(?:\?\.)?\(\s*)["`]([^"`$]+)/gm,
    ),
  ].map(([, target]) => target);

const sourcesOf = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((file) => /(?<!\.d)\.[cm]?[jt]s$/.test(file))
    .map((file) => [join(folder, file), readFileSync(join(ROOT, folder, file), "utf8")]);

/** As "file -> target". */
const importsOf = (folder) =>
  sourcesOf(folder).flatMap(([file, source]) =>
    targetsIn(source).map(
      (target) => `${file} -> ${target.startsWith(".") ? join(dirname(file), target) : target}`,
    ),
  );

t.test("every form of import is seen", async (t) => {
  const source = `import "a";\nimport {\n  x,\n} from "b";\nexport * from "c";
    await import("d"); require("e"); /** @type {import("a type")} */`;
  t.strictSame(targetsIn(source), ["a", "b", "c", "d", "e"]);
});

/** From the bottom up. A folder imports, types too, only from itself and from those before it. */
const LAYERS = [
  ...["stdout", "sys", "repeat", "yes"].map((name) => `shared/${name}`),
  ...["node", "deno", "bun", "lessons"],
  ...["base", "process", "probe", "measure", "results", "report", "check", "suites", "cli"].map(
    (name) => `bench/${name}`,
  ),
  "bench/main.js",
  "scripts",
];

t.test("imports point one way", async (t) => {
  const layerOf = (path) => LAYERS.findIndex((layer) => `${path}/`.startsWith(`${layer}/`));
  const files = ["shared", "node", "deno", "bun", "lessons", "bench", "scripts"].flatMap(sourcesOf);
  t.strictSame(
    files.filter(([file]) => layerOf(file) < 0),
    [],
    "every file is in a layer",
  );
  const upward = files.flatMap(([file, source]) =>
    [...source.matchAll(/(?:from |import\(?\s*)"(\.[^"]+)"/g)]
      .map(([, target]) => join(dirname(file), target))
      .filter((target) => layerOf(target) > layerOf(file))
      .map((target) => `${file} -> ${target}`),
  );
  t.strictSame(upward, []);
});

t.test("the library's platform/ imports nothing that is built on it", async (t) => {
  const upward = sourcesOf("shared/stdout/platform").flatMap(([file, source]) =>
    [...source.matchAll(/"\.\.\/(?!write-all\.js)[^"]+"/g)].map((found) => `${file} -> ${found}`),
  );
  t.strictSame(upward, []);
});

/** What each part of `check` may import from the others. The files beside them hold what all share. */
const PARTS_OF_CHECK = { observe: [], judge: [], report: [], conduct: ["observe", "judge"] };

t.test("in check, data passes one way: record, then judge, then render", async (t) => {
  const shared = /^(evidence|findings|observed|plan|preloading|profile|schema)\.js$/;
  for (const [part, others] of Object.entries(PARTS_OF_CHECK)) {
    const forbidden = sourcesOf(`bench/check/${part}`).flatMap(([file, source]) =>
      [...source.matchAll(/(?:from |import\(?\s*)"\.\.\/([\w.-]+\w)/g)]
        .filter(([, target]) => !shared.test(target) && !others.includes(target))
        .map(([, target]) => `${file} -> ${target}`),
    );
    t.strictSame(forbidden, [], part);
  }
  t.strictSame(
    ["bench", "scripts"]
      .flatMap(importsOf)
      .filter((line) =>
        /^(?!bench\/check\/).* -> bench\/check\/(?!(index|command)\.js)/.test(line),
      ),
    [],
    "other folders import only its index and its command",
  );
});

t.test("the library, the ports and the lessons need no package, and no other port", async (t) => {
  for (const [folder, allowed] of Object.entries({
    shared: /-> shared\/|^shared\/stdout\/.* -> (node|bun):/,
    node: /-> (shared\/|node[/:]|koffi$)/,
    deno: /-> (shared|deno)\//,
    bun: /-> (shared\/|bun[/:]|node:)/,
    lessons: /-> (node:|bun:|@std\/|shared\/stdout\/index.js|lessons\/guard.js)/,
  })) {
    t.strictSame(
      importsOf(folder).filter((line) => !allowed.test(line)),
      [],
      folder,
    );
  }
});

/** The files in shared/ whose job is to deal with one runtime or another. */
const ADAPTERS = /^shared\/stdout\/((instance|outlet)\.js|platform\/|register|stdin|cjs\/)/;

t.test(
  "in shared/, only the library's entry files and adapters name a runtime's globals",
  async (t) => {
    const code = (source) => withoutComments(source).replace(/"[^"\n]*"|`[^`]*`/g, "");
    const naming = (pattern) =>
      sourcesOf("shared").flatMap(([file, source]) =>
        pattern.test(code(source)) && !ADAPTERS.test(file) ? file : [],
      );
    t.strictSame(naming(/\b(Deno|Bun|globalThis)\b/), []);
    // node-api.js has `process` as a parameter.
    t.strictSame(
      naming(/\b(process|Buffer)\b/).filter((file) => !file.endsWith("node-api.js")),
      [],
    );
  },
);
