// These tests give the picture of --watch and of the replay page made-up frames.
import stringWidth from "string-width";
import t from "tap";
import { MOST_FRAMES, thin } from "../../bench/suites/backpressure/frames.js";
import { errorOf, gaugesOf, puzzlesOf, viewsOf } from "../../bench/suites/backpressure/lane.js";
import { drawScreen } from "../../bench/suites/backpressure/screen.js";
import { summarise } from "../../bench/suites/backpressure/summary.js";

const PIPE = 65536;
const MiB = 2 ** 20;
const FULL_PIPE = {
  ...{ reader: "stall", pipe: PIPE, capacity: PIPE, isFull: true, delivered: 0, memory: 40 * MiB },
  ...{ offered: PIPE, inCall: 0, turns: 1, cpu: 0 },
  ...{ isOnCpu: false, isSlowed: false, hasEnded: false },
};
const READ = { reader: "read", pipe: 0, isFull: false, delivered: PIPE };
const EXITED = { status: 0, signal: null, capped: false };

/** Each change holds from its frame on. The first two frames are of a full pipe. */
function framesOf(...changes) {
  let frame = FULL_PIPE;
  return [{}, {}, ...changes].map((change, i) => {
    frame = { ...frame, time: (i + 1) / 10, ...change };
    return frame;
  });
}
const lastView = (...changes) => viewsOf({ frames: framesOf(...changes), ending: EXITED }).at(-1);

t.test("each state follows from what the program did since the last frame", async (t) => {
  for (const [state, ...changes] of [
    ["blocked", {}],
    ["waiting", { turns: 20 }],
    ["running", { offered: MiB }],
    ["running", { isSlowed: true }],
    ["running", { turns: 20, cpu: 0.09 }],
    ["running", { isOnCpu: true }, { isOnCpu: true }],
    ["ended", { hasEnded: true }],
    // It has only woken for a moment.
    ["blocked", {}, { isOnCpu: true }],
    // The frame comes too soon after the last for a turn.
    ["waiting", { turns: 20 }, { time: 0.302, reader: "read" }],
    // A single turn with room in the pipe is no wait, but two are.
    ["running", READ, { turns: 2 }],
    ["waiting", READ, { turns: 2 }, { turns: 20 }],
  ])
    t.equal(lastView(...changes).state, state, JSON.stringify(changes));
});

t.test("the pipe is as full as was measured, whatever the program has counted", async (t) => {
  t.match(gaugesOf(lastView({ offered: 4096 })), {
    pipeLevel: 1,
    pipeText: "full",
    pipeDetail: "64 KiB",
    queueLevel: 0,
    queueText: "empty*",
  });
  t.match(gaugesOf(lastView({ ...READ, offered: MiB })), { pipeLevel: 0, pipeText: "empty" });
});

t.test("a pipe that is full with fewer bytes than it holds is just full", async (t) => {
  const view = lastView({ pipe: PIPE - 1024, offered: PIPE - 1024 });
  t.hasStrict(gaugesOf(view), { pipeLevel: 1, pipeText: "full", pipeDetail: "" });
  const screen = { title: "", lanes: [{ runtime: "node", view }], notes: [], prompts: [] };
  t.match(drawScreen(screen, { columns: 80, rows: 24 }).join("\n"), /\* +full +0 bytes/);
});

t.test("a crash is named by its error alone", async (t) => {
  for (const start of ["", "error: Uncaught ", "error: Uncaught (in promise) "])
    t.equal(errorOf({ crash: `${start}Error: write EPIPE` }), "Error: write EPIPE");
});

t.test("a program whose count is too low is seen to write after its reader has left", async (t) => {
  const view = lastView({ ...READ, offered: 5 }, { reader: "close" }, { offered: 6 });
  t.match(view, { state: "running", doing: "writing to nobody" });
  t.equal(gaugesOf(view).pipeText, "broken");
});

t.test("only bytes that a write has left behind are in the queue", async (t) => {
  const offered = 400_000;
  t.equal(lastView({ offered }).queue, offered - PIPE);
  t.equal(lastView({ offered, inCall: offered }).queue, 0, "a blocked write has no queue");
  t.equal(lastView({ offered: 0 }).queue, undefined, "writes that are not counted");
  t.equal(lastView({ reader: "close", offered: 9 * MiB }).queue, undefined, "writes that fail");
  t.equal(lastView({ offered: MiB }, { reader: "close", offered: 9 * MiB }).queue, 9 * MiB - PIPE);
});

t.test("what is lost at exit stays the same, whatever the reader does next", async (t) => {
  const exit = { offered: 400_000, hasEnded: true };
  for (const next of [{}, READ, { reader: "close", pipe: 0 }])
    t.equal(lastView(exit, next).lost, 400_000 - PIPE);
});

t.test("a queue is called stuck only if nothing has been sent for a while", async (t) => {
  const resumed = { ...READ, offered: 9 * MiB };
  t.match(puzzlesOf(lastView(resumed, { time: 3 })), [/queue is stuck/]);
  t.strictSame(puzzlesOf(lastView(resumed, { time: 3, delivered: MiB }, { time: 3.5 })), []);
});

t.test("the summary claims only what the frames show", async (t) => {
  const say = (verdict, ending, ...changes) =>
    summarise("It", { verdict, replay: { frames: framesOf(...changes), ending } });
  const end = { hasEnded: true };
  t.equal(
    say("exits", EXITED, { ...end, offered: 100_000 }),
    "It ended with status 0 while the reader was still stalled, and so lost 34,464* of its 100,000 bytes.",
  );
  t.match(say("blocks", EXITED, { ...READ, ...end }), /blocked .* after sending all 65,536 bytes/);
  t.match(say("blocks", EXITED, { ...READ, ...end, offered: 5 }), /after sending 65,536 bytes/);
  t.match(
    say("queues", undefined, { offered: 9 * MiB }, READ),
    /8.94 MiB\* in the stall, sent nothing more/,
  );
  t.match(say("queues", undefined, { ...READ, offered: 9 * MiB, delivered: MiB }), /not catch up/);
  t.match(
    say("waits", undefined, { offered: 2 * PIPE }, { turns: 9 }),
    /waited .* 64 KiB\* queued/,
  );
  t.match(say("waits", undefined, { turns: 9 }), /^It waited for room in the pipe/);
  t.match(say("not seen", undefined), /^It was still running when the recording ended\.$/);
  t.match(
    say("waits", { ...EXITED, status: 1, crash: "EPIPE" }, { reader: "close" }, end),
    /waited .* crashed after the reader had left/,
  );
  t.match(
    say("blocks", { ...EXITED, status: 1, said: "Stopped." }, { reader: "close" }, end),
    /ended with status 1 after the reader had left\. It said: “Stopped\.”$/,
  );
  t.match(summarise("It", { verdict: "not seen", replay: { frames: [] } }), /before anything/);
});

t.test("a long replay is thinned evenly, and keeps its events", async (t) => {
  const frames = Array.from({ length: MOST_FRAMES + 1 }, (_, i) => ({
    ...FULL_PIPE,
    time: i / 10,
    reader: i < 501 ? "stall" : "read",
  }));
  const kept = thin(frames);
  t.ok(kept.length < 0.6 * MOST_FRAMES);
  for (const i of [0, 500, 501, MOST_FRAMES]) t.ok(kept.includes(frames[i]), `frame ${i}`);
  t.ok(kept.every(({ time }, i) => time - (kept[i - 1]?.time ?? 0) < 0.35));
});

t.test(
  "the screen fits any terminal, and keeps its headings and figures in 56 by 14",
  async (t) => {
    const view = lastView({ offered: 1020 * 1024 + PIPE, hasEnded: true });
    const screen = (names) => ({
      title: "a\x1b[2J title ".repeat(20),
      lanes: names.map((runtime) => ({ runtime, view })),
      notes: ["a long note ".repeat(12), "another ".repeat(20)],
      prompts: ["a long prompt ".repeat(9)],
    });
    const many = ["node", "deno", "bun", "全角の長い長い名前です", "e", "f"];
    const misfits = [1, 20, 40, 56, 80, 200].flatMap((columns) =>
      [1, 5, 13, 23, 60].flatMap((rows) => {
        const lines = drawScreen(screen(many), { columns, rows });
        const isBad = (line) => stringWidth(line) > columns || line.includes("\x1b");
        return lines.length > rows || lines.some(isBad) ? `${columns} by ${rows}` : [];
      }),
    );
    t.strictSame(misfits, []);
    const text = drawScreen(screen(many.slice(0, 3)), { columns: 56, rows: 13 }).join("\n");
    t.match(text, /program +queue +pipe +reader/);
    t.equal(text.match(/1020 KiB lost\* *64 KiB full +0 bytes/g)?.length, 3);
  },
);
