// Needs Linux: FFI
// These tests play the replay page in a browser, and read its lanes as a student would.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import t from "tap";
import { SCENES } from "../../scripts/replay-scenes.js";
import { launchBrowser } from "../support/browser.js";
import { compare } from "../support/compare.js";
import { sessionsIn, TEACHERS_PAGE, tableIn, textOf } from "../support/course.js";
import { fileNeeds } from "../support/needs.js";
import { ROOT, scratch } from "../support/project.js";
import { oneOf } from "../support/sampling.js";
import { PATIENCE_SECONDS, until } from "../support/shell.js";

fileNeeds("chromium");

const COURSE = join(ROOT, "docs/replay.html");
const SAVED = JSON.parse(textOf("docs/runs/replay.json"));
const PROJECTOR = { width: 1280, height: 720 };
const PHONE = { width: 360, height: 740 };
/** By this second of a recording, every pipe is full and the reader has not yet come back. */
const IN_STALL = 3.5;

const browser = await launchBrowser(t);
const page = await browser.newPage({ viewport: PROJECTOR, reducedMotion: "reduce", offline: true });
page.setDefaultTimeout(1000 * PATIENCE_SECONDS);
const problems = [];
page.on("pageerror", (error) => problems.push(error.message));
page.on("console", (message) => problems.push(message.text()));
page.on("request", (request) => request.isNavigationRequest() || problems.push(request.url()));
// The page's clock moves only when a test moves it.
await page.clock.install({ time: 0 });
await page.clock.pauseAt(3_600_000);

/** A new query makes the browser load the page anew, which a new link to a scene would not. */
let loads = 0;
const open = (path = COURSE, link = "") => page.goto(`${pathToFileURL(path)}?${++loads}${link}`);
const press = (id) => page.locator(id).dispatchEvent("click");
const clock = () => page.textContent("#clock");
const indexOf = (lesson, ...args) =>
  SCENES.findIndex((scene) => scene.lesson === lesson && `${scene.args ?? ""}` === `${args}`);

/** Returns what each lane shows. A gauge is the share of its box that is filled on the screen. */
const readLanes = () =>
  page.$$eval(".lane", (lanes) =>
    Object.fromEntries(
      lanes.map((lane) => {
        const text = (selector) =>
          // biome-ignore lint/performance/useDomNodeTextContent: hidden text must not count as shown
          lane.querySelector(selector).innerText.replace(/\s+/g, " ").trim();
        const width = (selector) => lane.querySelector(selector).clientWidth;
        const gauge = (part) => width(`${part} .gauge > i`) / width(`${part} .gauge`);
        const parts = ["program", "queue", "pipe", "reader", "note"];
        return [
          text("h3").toLowerCase(),
          {
            ...Object.fromEntries(parts.map((part) => [part, text(`.${part}`)])),
            queueGauge: gauge(".queue"),
            pipeGauge: gauge(".pipe"),
          },
        ];
      }),
    ),
  );

/** Starts a scene, and reads its lanes at this second, or at its end. */
async function lanesAt(index, seconds) {
  if (index !== undefined) await page.selectOption("#scenes", { index });
  await press("#play");
  await page.fill("#time", `${seconds ?? (await page.getAttribute("#time", "max"))}`);
  return readLanes();
}

t.test("the page names the versions that were recorded", async (t) => {
  await open();
  const text = (await page.innerText("main")).toLowerCase();
  t.equal(SAVED.software.length, 3);
  for (const { name, version } of SAVED.software) t.match(text, `${name} ${version}`);
});

t.test("nothing is given away before Play, in any scene", async (t) => {
  await open();
  await lanesAt(1);
  for (const [index, { id, round, title }] of SCENES.entries()) {
    await page.selectOption("#scenes", { index });
    t.equal(await page.innerText("#heading"), round);
    t.equal(new URL(page.url()).hash, `#${id}`);
    await page.locator("#code").press("End");
    for (const { program, queue, pipe, reader, note, ...gauges } of Object.values(
      await readLanes(),
    ))
      t.strictSame(
        [program, queue, pipe, reader, note, gauges],
        ["?", "?", "?", "?", "", { queueGauge: 0, pipeGauge: 0 }],
        title,
      );
    t.notMatch(await page.innerText("main"), /Fault:|This lesson|Runs on:|cuts-output|ignore-/);
    t.ok((await page.isDisabled("#time")) && (await page.isHidden("#why")));
  }
});

/** Returns the link in the address bar, the list's choice, the explanation and the clock. */
const whereabouts = () =>
  page.evaluate(() => [
    location.hash,
    document.getElementById("scenes").value,
    document.getElementById("why").textContent,
    document.getElementById("clock").textContent,
  ]);

t.test("a link opens its scene unplayed, and reload and Back keep it", async (t) => {
  async function isAt(id, what) {
    const { title, why } = SCENES.find((scene) => scene.id === id);
    await until(() => page.isHidden("#why"), what);
    await until(async () => (await page.inputValue("#scenes")) === title, what);
    t.strictSame(await whereabouts(), [`#${id}`, title, why, "0.0 s"], what);
  }
  await open(COURSE, "#lesson-10");
  await isAt("lesson-10", "a link");
  t.ok(await page.isDisabled("#next"), "the last scene has no next");
  await lanesAt(indexOf("3"));
  await press("#to-key");
  await page.reload();
  await isAt("lesson-3", "a reload");
  await lanesAt();
  await press("#next");
  await isAt("lesson-4", "Next");
  await page.goBack();
  await isAt("lesson-3", "Back from another scene");
  await page.goto("about:blank");
  await page.goBack();
  await isAt("lesson-3", "Back from another page");
  await open();
  await lanesAt();
  await page.evaluate(() => location.assign("#lesson-14"));
  await isAt("lesson-14", "a link to the scene that has just played");
  for (const [link, index] of [
    ["#lesson-19", indexOf("19", "stream")],
    ["#lesson-1", 0],
    ["#%", 0],
  ]) {
    await open(COURSE, link);
    t.equal(await page.inputValue("#scenes"), SCENES[index].title, link);
  }
});

t.test("lesson 14 plays to its end, and shows the bytes that Node lost", async (t) => {
  await open();
  await press("#play");
  await page.clock.runFor(1000 * IN_STALL);
  const { node, deno } = await readLanes();
  t.match(node, { program: "ended status 0", queue: "327 KiB lost* 334,465 bytes" });
  t.match(deno, { program: /^blocked\*.*stopped/, queue: "empty*", pipe: "full 64 KiB" });
  t.ok(node.queueGauge > 0.2 && deno.queueGauge === 0 && deno.pipeGauge > 0.9);
  t.match(deno.reader, "stalled has taken 0 bytes");
  await page.clock.runFor(20_000);
  t.match(await readLanes(), {
    node: { reader: "65,536 bytes", note: /^Node .* lost 334,465\* of its 400,001 bytes\.$/ },
    deno: { reader: "400,001 bytes", note: /^Deno blocked.* all 400,001 bytes\.$/, pipe: "empty" },
    bun: { reader: "400,001 bytes" },
  });
  t.equal(await page.textContent("#play"), "Replay");
  t.ok(await page.isVisible("#why"));
});

t.test("rounds 1 and 2 deliver the counts on the teacher's page", async (t) => {
  await open();
  const answers = sessionsIn(TEACHERS_PAGE).filter(({ command }) => /lessons\/1[49]/.test(command));
  t.equal(answers.length, 6);
  for (const { command, output } of answers) {
    const [, lesson, way] = /lessons\/(\d+)-\* (\w*)/.exec(command);
    const lanes = await lanesAt(indexOf(lesson, way));
    for (const [, runtime, atMost, bytes] of output.matchAll(/^(\w+): (<at most )?(\d+)/gm)) {
      const got = Number(lanes[runtime].reader.replace(/\D/g, ""));
      t.ok(atMost ? got <= Number(bytes) : got === Number(bytes), `${lesson} ${way} ${runtime}`);
      t.equal(lanes[runtime].queue.includes("lost"), got < 400_000);
    }
  }
});

t.test("round 4 shows the states on the teacher's page, on a pipe that is full", async (t) => {
  await open();
  const PROGRAMS = {
    queues: /^running\*.*loop stopped/,
    blocks: /^blocked\*.*loop stopped/,
    waits: /^waiting\*.*loop turning/,
  };
  const turnsOf = ({ program }) => /turns: (\S+)/.exec(program)[1];
  for (const { row, runtime, answer } of tableIn(TEACHERS_PAGE, "Lesson")) {
    const early = (await lanesAt(indexOf(row), IN_STALL - 1.5))[runtime];
    const late = (await lanesAt(undefined, IN_STALL))[runtime];
    t.match(late, { program: PROGRAMS[answer], pipe: "full 64 KiB" }, `${row} on ${runtime}`);
    t.equal(turnsOf(late) !== turnsOf(early), answer === "waits", "the counter ticks or stops");
    t.equal(late.queue !== early.queue, answer === "queues", "the queue grows or does not");
    t.equal(late.queueGauge === 0, answer === "blocks");
    const end = Number(await page.getAttribute("#time", "max"));
    const afterLeaving = (await lanesAt(undefined, (end - 0.1).toFixed(1)))[runtime];
    t.match(afterLeaving, { reader: /^gone/, pipe: /^broken/ });
    t.match(
      (await lanesAt())[runtime],
      { program: PROGRAMS[answer], reader: /^stalled/, note: /reader had left\.$/ },
      "the last picture shows the answer",
    );
  }
});

t.test("the keyboard and the mouse pause, step and drag", async (t) => {
  await open();
  await page.keyboard.press("Space");
  await page.clock.runFor(1000);
  await page.keyboard.press("Space");
  await page.clock.runFor(1000);
  t.equal(await clock(), "1.0 s");
  for (const [key, time] of [
    ["ArrowRight", "1.1 s"],
    ["ArrowLeft", "1.0 s"],
    ["Home", "0.0 s"],
    ["ArrowLeft", "0.0 s"],
  ]) {
    await page.keyboard.press(key);
    t.equal(await clock(), time, key);
  }
  async function pointAt(id, share = 0.5) {
    const { x, y, width, height } = await page.locator(id).boundingBox();
    await page.mouse.move(x + share * width, y + height / 2);
  }
  for (const id of ["#forward", "#forward", "#back"]) {
    await pointAt(id);
    await page.mouse.down();
    await page.mouse.up();
  }
  t.equal(await clock(), "0.1 s");
  await pointAt("#time", 0.02);
  await page.mouse.down();
  await pointAt("#time", 0.4);
  await page.mouse.up();
  const dragged = Number.parseFloat(await clock());
  t.match((await readLanes()).deno.program, /^blocked/);
  await page.keyboard.press("ArrowRight");
  t.equal(await clock(), `${(dragged + 0.1).toFixed(1)} s`, "the focused slider steps only once");
  await page.keyboard.press("End");
  t.match((await readLanes()).deno.note, /^Deno blocked/);
  await press("#next");
  await page.keyboard.press("Space");
  t.strictSame(
    [await page.inputValue("#scenes"), await page.textContent("#play")],
    [SCENES[1].title, "Pause"],
  );
});

t.test("the space bar plays after a choice from the list, and after a step", async (t) => {
  await open();
  await page.selectOption("#scenes", { index: indexOf("3") });
  await page.focus("#scenes");
  await page.keyboard.press("Space");
  t.equal(await page.textContent("#play"), "Pause");
  await press("#forward");
  await page.focus("#forward");
  await page.keyboard.press("Space");
  t.strictSame([await page.textContent("#play"), await clock()], ["Pause", "0.1 s"]);
});

t.test("the keys scroll the page while the lanes are out of sight", async (t) => {
  const scrolled = () => page.evaluate(() => scrollY);
  const hasFocus = () => page.evaluate(() => document.activeElement !== document.body);
  for (const [id, key] of [
    ["#play", "Space"],
    ["#time", "End"],
    ["#scenes", "Home"],
  ]) {
    await open();
    await lanesAt(undefined, 1);
    await page.focus(id);
    await page.evaluate(() => scrollTo(0, 500));
    await until(async () => !(await hasFocus()), `${id} to give up the focus`);
    await page.keyboard.press(key);
    const goal =
      key === "Home"
        ? 0
        : await page.evaluate(() => document.documentElement.scrollHeight - innerHeight);
    await until(async () => Math.abs((await scrolled()) - goal) < 2, `${key} to scroll`);
    t.strictSame([await page.textContent("#play"), await clock()], ["Play", "1.0 s"], key);
  }
});

/** Returns the smallest letters in pixels, the worst contrast, and how far the lanes reach. */
const measureLegibility = () =>
  page.evaluate(() => {
    function luminance(colour) {
      const [red, green, blue] = colour
        .match(/\d+/g)
        .map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    }
    function backgroundOf(node) {
      const { backgroundColor } = getComputedStyle(node);
      return backgroundColor.startsWith("rgba")
        ? backgroundOf(node.parentElement)
        : backgroundColor;
    }
    const texts = [...document.querySelectorAll("main *")].filter(
      (node) =>
        node.checkVisibility() &&
        node.firstChild?.nodeType === Node.TEXT_NODE &&
        !node.closest("#bars"),
    );
    const contrasts = texts.map((node) => {
      const ratio = luminance(getComputedStyle(node).color) / luminance(backgroundOf(node));
      return Math.max(ratio, 1 / ratio);
    });
    return {
      letters: Math.min(...texts.map((node) => Number.parseFloat(getComputedStyle(node).fontSize))),
      contrast: Math.min(...contrasts),
      isDark: luminance(backgroundOf(document.body)) < 0.2,
      width: document.documentElement.scrollWidth,
      slider: document.getElementById("time").clientHeight,
      bottom: document.getElementById("lanes").getBoundingClientRect().bottom,
    };
  });

for (const [turn, viewport] of [PROJECTOR, PHONE].entries()) {
  for (const colorScheme of oneOf(["light", "dark"], turn)) {
    t.test(`the page is legible at ${viewport.width} px, in ${colorScheme}`, async (t) => {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme });
      await open();
      for (const [index, seconds] of [
        [indexOf("19", "own")],
        [indexOf("3"), IN_STALL],
        [indexOf("4")],
      ]) {
        await lanesAt(index, seconds);
        const { letters, contrast, isDark, width, slider, bottom } = await measureLegibility();
        t.ok(letters >= 12, `letters of ${letters} px`);
        t.ok(contrast >= 4.5, `a contrast of ${contrast}`);
        t.strictSame([isDark, width], [colorScheme === "dark", viewport.width]);
        t.ok(slider >= 44, "a finger can hold the slider");
        t.ok(bottom <= viewport.height, `all the lanes are in view, down to ${bottom} px`);
      }
    });
  }
}

t.test("a short stall keeps its whole label, on a phone", async (t) => {
  const cwd = scratch();
  const cases = structuredClone(SAVED.cases.filter(({ group }) => group.startsWith("03")));
  for (const frame of cases.flatMap(({ samples }) => samples[0].replay.frames))
    if (frame.reader === "stall" && frame.time > 0.3) frame.reader = "read";
  writeFileSync(join(cwd, "a.json"), JSON.stringify({ ...SAVED, cases }));
  await compare(["report", "a.json", "--html=a.html"], { cwd });
  await page.setViewportSize(PHONE);
  await open(join(cwd, "a.html"));
  const labels = await page.$$eval("#phases > *", (nodes) =>
    nodes.map((node) => [node.textContent, node.scrollWidth <= node.clientWidth]),
  );
  t.strictSame(Object.fromEntries(labels), { "reader stalls": true, reads: true, leaves: true });
  t.notMatch(readFileSync(join(cwd, "a.html"), "utf8"), /ignore-backpressure|loop ignores/);
});

t.test("--watch --html replays a user's program, whose name and code stay text", async (t) => {
  const cwd = scratch();
  const name = "<img src=x onerror=alert(1)>&amp;$&";
  const code = [
    "// </script><script>document.title = 'broken'</script> <!-- é",
    'console.log({ text: "x" }, "y".repeat(300_000));',
    "process.exit(3);",
  ];
  writeFileSync(join(cwd, `${name}.mjs`), `\ufeff${code.join("\r\n")}\r\n`);
  const args = ["--only=node,deno", "--quick", "--html=a.html", "--json=a.json"];
  const run = await compare(["backpressure", `--watch=${name}.mjs`, ...args], { cwd });
  t.equal(run.status, 0);
  await page.setViewportSize(PROJECTOR);
  await open(join(cwd, "a.html"));
  t.equal(await page.innerText("#heading"), name);
  t.equal(await page.textContent("#code"), `${code.join("\n")}\n`);
  t.strictSame(
    [await page.title(), await page.locator("img").count()],
    ["Backpressure on stdout", 0],
  );
  t.match(await lanesAt(), {
    node: { program: "ended status 3", queue: "lost*", reader: "65,536 bytes" },
    deno: { note: /^Deno blocked.* after sending 300,0\d\d bytes\.$/ },
  });
  await compare(["report", "a.json", "--html=b.html"], { cwd });
  t.ok(run.read("a.html") === readFileSync(join(cwd, "b.html"), "utf8"), "report draws it again");
});

t.test("a program that cannot start is shown with its error, even in UTF-16", async (t) => {
  const cwd = scratch();
  const code = 'console.log("é"\n';
  writeFileSync(join(cwd, "bad.mjs"), `\ufeff${code}`, "utf16le");
  const args = ["--watch=bad.mjs", "--only=node", "--quick", "--html=a.html"];
  await compare(["backpressure", ...args], { cwd });
  await open(join(cwd, "a.html"));
  t.equal(await page.textContent("#code"), code);
  t.match((await lanesAt()).node.note, /^Node crashed without sending anything\. .*SyntaxError/);
});

t.test("no page has had an error, or has tried to fetch anything", async (t) => {
  t.strictSame(problems, []);
});
