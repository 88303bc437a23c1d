import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import t from "tap";
import { FINDINGS } from "../../bench/check/findings.js";
import { drawFigures } from "../../scripts/figures.js";
import { ROOT } from "../support/project.js";

const files = await drawFigures();

t.test("every table and chart agrees with its saved run; if not, npm run figures", async (t) => {
  for (const [path, text] of files) t.ok(readFileSync(path, "utf8") === text, path);
});

t.test("the README's three loops are their lessons, less the comments", async (t) => {
  const loops = [...files.get(join(ROOT, "README.md")).matchAll(/^```js\n(.*?)^```/gms)];
  t.strictSame(
    loops.map(([, code]) => code),
    ["06-readable-cached.js", "07-deno-write.ts", "10-bun-write.ts"].map((lesson) =>
      readFileSync(join(ROOT, "lessons", lesson), "utf8").replace(/^\/\/.*\n/gm, ""),
    ),
  );
});

t.test("every link leads somewhere", async (t) => {
  const anchorsOf = (path) =>
    readFileSync(path, "utf8")
      .match(/^#+ .*/gm)
      .map((line) =>
        line
          .replace(/^#+ |[^\w -]/g, "")
          .toLowerCase()
          .replaceAll(" ", "-"),
      );
  for (const [page, text] of [...files].filter(([path]) => path.endsWith(".md"))) {
    const broken = [...text.matchAll(/\]\(([^)#:]*)(?:#([^)]*))?\)/g)].filter(
      ([, file, anchor]) => {
        const path = file ? join(dirname(page), file) : page;
        return (
          !existsSync(path) || (anchor && path.endsWith(".md") && !anchorsOf(path).includes(anchor))
        );
      },
    );
    t.strictSame(
      broken.map(([link]) => link),
      [],
      page,
    );
  }
  t.strictSame(
    FINDINGS.filter((name) => !files.get(join(ROOT, "docs/check.md")).includes(`| \`${name}\` |`)),
    [],
  );
});
