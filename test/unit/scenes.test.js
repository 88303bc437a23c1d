// These tests read the scenes of the replay as data. bench/replay.test.js plays them in a browser.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { viewsOf } from "../../bench/suites/backpressure/lane.js";
import { scenesOf } from "../../bench/suites/backpressure/page/scene.js";
import { findProgram } from "../../bench/suites/lessons.js";
import { SCENES } from "../../scripts/replay-scenes.js";
import { STUDENTS_PAGE, TEACHERS_PAGE, tableIn, textOf } from "../support/course.js";
import { ROOT } from "../support/project.js";

const { cases } = JSON.parse(textOf("docs/runs/replay.json"));
const takeOf = (lesson) => cases.filter(({ group }) => group === findProgram(lesson).name);
const linksIn = (page) => [...textOf(page).matchAll(/replay\.html#([\w-]+)/g)].map(([, id]) => id);

t.test("the saved run is of today's lessons, and has the teacher's answers", async (t) => {
  const stale = cases.filter(
    ({ group, facts }) => facts.source !== findProgram(group.split(" ")[0]).source,
  );
  t.strictSame(
    stale.map(({ name }) => name),
    [],
    "if not, run scripts/record-replay.js",
  );
  for (const { row, runtime, answer } of tableIn(TEACHERS_PAGE, "Lesson")) {
    const { samples } = takeOf(row).find((result) => result.runtime === runtime);
    t.equal(samples[0].verdict, answer, `lesson ${row} on ${runtime}`);
  }
});

t.test(
  "the course links to every scene, and no page links to a scene that is missing",
  async (t) => {
    const ids = SCENES.map(({ id }) => id);
    t.strictSame([...new Set(linksIn(STUDENTS_PAGE))].sort(), ids.toSorted());
    const pages = readdirSync(join(ROOT, "docs")).filter((file) => file.endsWith(".md"));
    const links = ["README.md", ...pages.map((file) => `docs/${file}`)].flatMap(linksIn);
    t.strictSame(
      links.filter((id) => !ids.includes(id)),
      [],
    );
  },
);

t.test("round 4 asks its question in the course's words", async (t) => {
  t.match(textOf(STUDENTS_PAGE), /queue,\s+block\s+or\s+wait/);
  for (const { question } of SCENES.filter(({ round }) => round.startsWith("Round 4")))
    t.match(question.replace(/ \(.*?\)/g, ""), "queue, block or wait");
});

t.test("a lesson's name and opening comment are hidden, but a user's are not", async (t) => {
  const take = takeOf("3");
  t.match(scenesOf(take), [{ title: "Lesson 3", code: [{ text: /^import/ }] }]);
  t.match(scenesOf(take.map((result) => ({ ...result, group: "03-mine" }))), [
    { title: "03-mine", code: [{ text: /^\/\/ This lesson/ }] },
  ]);
});

t.test("every picture of a queue that is larger than memory says why", async (t) => {
  const [node] = takeOf("3");
  const views = viewsOf(node.samples[0].replay);
  const [{ changes, answer }] = scenesOf([node])[0].lanes;
  const shown = {};
  const explanations = changes.flatMap((change, i) => {
    Object.assign(shown, change.shown);
    return views[i].queue > views[i].frame.memory ? `${shown.queueDetail}: ${shown.note}` : [];
  });
  t.ok(explanations.length > 0);
  t.ok(explanations.every((text) => /^one block, repeated: .*only once/.test(text)));
  t.match(answer, { reader: "stalled", note: `queued ${answer.queueText} in the stall` });
});
