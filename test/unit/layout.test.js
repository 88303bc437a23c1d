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
  t.same(targetsIn(source), ["a", "b", "c", "d", "e"]);
});

t.test("imports point one way", async (t) => {
  for (const [folder, forbidden] of Object.entries({
    "shared/stdout": /-> (?!shared\/stdout\/|node:)/,
    "shared/sys": /-> (?!shared\/sys\/)/,
    "shared/repeat": /-> (?!shared\/(repeat|sys|stdout)\/)/,
    "shared/yes": /-> (?!shared\/)/,
    node: /-> (?!shared\/|node[/:]|koffi$)/,
    deno: /-> (?!shared\/|deno\/)/,
    bun: /-> (?!shared\/|bun[/:]|node:)/,
    lessons: /-> (?!node:|bun:|@std\/|shared\/stdout\/index.js)/,
    "bench/harness": /-> bench\/(cli|suites|probe|report\/(?!text))/,
    "bench/probe": /-> bench\/(cli|suites|report\/(?!text))/,
    "bench/results": /-> bench\/(cli|suites|probe|harness|report\/(?!text))/,
    "bench/report": /-> bench\/(cli|suites|probe|harness)/,
    "bench/suites":
      /\/(present|suite)\.js -> bench\/harness\/|suites\/(\w+)\/.* -> bench\/suites\/(?!\2\/|check\/|race\/)\w+\//,
  })) {
    t.ok(sourcesOf(folder).length > 0, folder);
    t.same(
      importsOf(folder).filter((line) => forbidden.test(line)),
      [],
      folder,
    );
  }
});

t.test(
  "in shared/, only the library's entry files and adapters name a runtime's globals",
  async (t) => {
    const code = (source) => withoutComments(source).replace(/"[^"\n]*"|`[^`]*`/g, "");
    const naming = (pattern) =>
      sourcesOf("shared").flatMap(([file, source]) => (pattern.test(code(source)) ? file : []));
    t.same(naming(/\b(Deno|Bun|globalThis)\b/), [
      "shared/stdout/index.js",
      "shared/stdout/register.js",
    ]);
    // An adapter has `process` as a parameter.
    t.same(
      naming(/\b(process|Buffer)\b/).filter(
        (file) => !/(index|register|node-api)\.js$|\/register\//.test(file),
      ),
      [],
    );
  },
);
