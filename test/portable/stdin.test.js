// stdin on real runtimes, on any system. Several programs are rewrites of ones that fail in
// public bug reports, and each test's name gives the fault that it must not have.
import { spawnSync } from "node:child_process";
import { closeSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { command, program, RUNTIMES } from "../support/library.js";
import { run } from "../support/portable.js";
import { HAS_PROC, untilAtRest } from "../support/processes.js";
import { ENV, NODE26, scratch, WINDOWS } from "../support/project.js";
import { FULL } from "../support/sampling.js";
import { converse, reader, STDIN } from "../support/stdin.js";

const folder = scratch();
const ok = (stdout, status = 0) => ({ status, stdout, stderr: "" });
const outcome = ({ status, stdout, stderr }) => ({ status, stdout, stderr });

/** Gives all the input at once, and ends it. */
const given = (argv, input) =>
  run(argv, { reader: (child) => child.stdin.end(input) }).then(outcome);

/**
 * Each step is `[printed, answer]`. The input stays open unless an answer is `null`. On Linux, which
 * can show it, each answer comes only when the program is waiting.
 */
const dialogue = (argv, steps) =>
  run(argv, {
    reader({ stdin, stdout, pid }) {
      let last = Promise.resolve();
      const give = (answer) => () => {
        last = last
          .then(() => HAS_PROC && untilAtRest(pid))
          .then(() => (answer === null ? stdin.end() : stdin.write(answer)));
      };
      converse(
        stdout,
        steps.map(([printed, answer]) => [printed, give(answer)]),
      );
    },
  }).then(outcome);

function fromPath([runtime, ...args], path) {
  const fd = openSync(path, "r");
  const result = spawnSync(runtime, args, {
    stdio: [fd],
    env: ENV,
    encoding: "utf8",
    timeout: 240_000,
  });
  closeSync(fd);
  return result;
}

const ROWS = Array.from({ length: 30_000 }, (_, i) => `row ${i} é${"🐢".repeat(i % 3)}`);
const NUMBERED = ROWS.map((row, i) => `${i + 1} ${row}\n`).join("");
const WINDOWS_FILE = join(folder, "rows.txt");
writeFileSync(WINDOWS_FILE, `\ufeff${ROWS.join("\r\n")}`);
const SHORT_FILE = join(folder, "short.txt");
writeFileSync(SHORT_FILE, "deep\n");

/** It changes between the two kinds of loop, and between two copies of the module, as it goes. */
const mixedLoops = reader(`
  const { stdin: copy } = await import("${STDIN}?copy");
  const [first, second] = [stdin.lines(), copy.lines()];
  await new Promise((done) => setTimeout(done, 50));
  let n = 0;
  const print = (line) => { stdout.line(\`\${++n} \${line}\`); return n % 7001 === 0; };
  for (let round = 0; round < 3; round++) {
    for await (const line of first) if (print(line)) break;
    for (const line of second) if (print(line)) break;
  }`);

const questions = reader(`
  const awaited = async () => { for await (const line of stdin.lines()) return line; };
  await stdout.batch(async () => {
    for (const [field, read] of [["name", stdin.line], ["colour", awaited], ["size", stdin.line], ["number", stdin.promises.line]]) {
      stdout.write(field + "? ");
      stdout.line(await read());
    }
  });`);
const ANSWERED = "name? Zoë\ncolour? red\nsize? 9\nnumber? 7\n";

/** Saves a program that never imports `stdout`. */
const stdinOnly = (code) => program(code, `import { openInput, stdin } from "${STDIN}";`);

const consoleOnly = stdinOnly(`
  process.stdout.write("rows? ");
  const count = Number(stdin.line());
  for (let row = 0; row < count; row++) console.log("row");
  process.stdout.write("x".repeat(1e6));
  process.exit();`);

/** Each runtime has a decoder of its own, so each is compared with the model. */
const model = program(
  "console.log((await firstMismatch(...process.argv.slice(2).map(Number))) ?? 'all match');",
  `import { firstMismatch } from "${new URL("../support/stdin-model.js", import.meta.url)}";`,
);

const streams = program(
  `await tryStreams(${JSON.stringify(NODE26)});`,
  `import { tryStreams } from "${new URL("../support/stdin-streams.js", import.meta.url)}";`,
);

const SHEET = join(folder, "sheet é.csv");
writeFileSync(SHEET, Buffer.from("a,1\rb,2\rJos\xe9 \x80\r", "latin1"));
const files = reader(`
  import { Readable } from "node:stream";
  import { pathToFileURL } from "node:url";
  const [sheet, missing] = process.argv.slice(2);
  const input = openInput(sheet);
  try { for await (const line of input.lines()) stdout.line(line); }
  catch ({ message, path, line }) { stdout.line(message.split(". ")[0] + " " + (path === sheet) + " " + line); }
  stdout.line(input.line({ encoding: "windows-1252" }));
  try { openInput(missing); } catch ({ code, message, path }) { stdout.line(code + " " + (message.includes("missing.txt") && path === missing)); }
  try { openInput(sheet, { encoding: "latin1" }); } catch ({ name }) { stdout.line(name); }

  const [first, second] = [openInput(sheet), openInput(pathToFileURL(sheet))];
  stdout.line([first.line(), second.line(), first.line(), first.isTerminal].join(" "));
  first.close();
  first.close();
  stdout.line(first.line() + " " + second.bytes().toString("hex", 0, 2));

  openInput("-").close();
  const lines = openInput("-").lines();
  const two = lines.take ? lines.take(2).map(Number).toArray() : [lines.next().value, lines.next().value];
  stdout.line(two + " " + (lines[Symbol.iterator]() === lines) + " " + stdin.byteLines().next().value.toString("hex"));
  for await (const chunk of Readable.from(stdin.chunks())) stdout.write("" + chunk);`);

t.jobs = 2;
for (const [turn, { name, argv }] of RUNTIMES.entries()) {
  t.test(name, async (t) => {
    const seeds = [100_000 * (turn + 1), FULL ? 3000 : 80];
    t.strictSame(await given([...argv, model, ...seeds]), ok("all match\n"), "the model");
    t.strictSame(await given(command({ name, argv }, streams), ""), ok("done\n"), "streams");

    const paths = [SHEET, join(folder, "missing.txt")];
    const permission = name === "deno" ? [`--allow-read=${paths}`] : [];
    t.strictSame(
      await given([...argv, ...permission, files, ...paths], "1\n2\n3\na,b\n"),
      ok(
        `a,1\nb,2\n${SHEET}: line 3 is not valid UTF-8 true 3\nJosé €\nENOENT true\nTypeError\n` +
          "a,1 a,1 b,2 false\nundefined 622c\n1,2 true 330a\na,b\n",
      ),
      "files have the same calls, loops are iterators, and bytes are Buffers",
    );
    t.strictSame(
      await given([...argv, mixedLoops], ROWS.join("\n")),
      ok(NUMBERED),
      "no line is lost by a loop that starts late or is left early",
    );
    t.equal(
      fromPath([...argv, mixedLoops], WINDOWS_FILE).stdout,
      NUMBERED,
      "the same from a file with a byte order mark and CRLF",
    );
    t.strictSame(
      await given([...argv, questions], "Zoë\nred\n9\n7\n"),
      ok(ANSWERED),
      "answers that come all at once are not lost",
    );
    t.strictSame(
      await dialogue(
        [...argv, questions],
        [
          ["name? ", "Zoë\r\n"],
          ["colour? ", "red\n"],
          ["size? ", "9\n"],
          ["number? ", "7\n"],
        ],
      ),
      ok(ANSWERED),
      "each prompt inside a batch is seen, and the program ends though its input is open",
    );

    t.strictSame(
      await dialogue([...argv, consoleOnly], [["rows? ", "1000\n"]]),
      ok(`rows? ${"row\n".repeat(1000)}${"x".repeat(1e6)}`),
      "reading stdin makes the runtime's own output exact",
    );

    const grep = reader(`
      let n = 0;
      await stdout.batch(async () => {
        for (const line of stdin.lines()) { if (line.includes("ERROR")) stdout.line(line); if (++n === 1000) break; }
        for await (const line of stdin.lines()) if (line.includes("ERROR")) stdout.line(line);
      });`);
    const errors = (from) => Array.from({ length: 999 }, (_, i) => `ERROR ${from + i}\n`).join("");
    const log = run([...argv, grep], {
      reader({ stdin, stdout }) {
        stdin.write(errors(1));
        converse(stdout, [
          ["ERROR 999\n", () => stdin.write(`quiet\n${errors(1001)}`)],
          ["ERROR 1999\n", () => stdin.end()],
        ]);
      },
    });
    t.strictSame(
      outcome(await log),
      ok(errors(1) + errors(1001)),
      "a filter holds nothing back while its input is silent",
    );

    const records = reader(`
      import process from "node:process";
      stdout.line("ready");
      stdout.line(JSON.parse(stdin.line()).id.length);
      for (const chunk of stdin.chunks()) { stdout.line(chunk.join()); break; }
      stdout.line(Object.keys(JSON.parse(stdin.text())).join());
      stdout.line(\`\${stdin.bytes().length} \${stdin.line()} \${stdin.isTerminal}\`);`);
    t.strictSame(
      await dialogue(
        [...argv, records],
        [
          ["ready\n", '{"id":"a\u2028b"}\n'],
          ["3\n", Uint8Array.of(255)],
          ["255\n", '{"a":1,\n"b":2}'],
          ["255\n", null],
        ],
      ),
      ok("ready\n3\n255\na,b\n0 undefined false\n"),
      "late input is read after importing node:process, and U+2028 does not end a line",
    );

    const server = reader(`
      for await (const line of stdin.lines()) {
        await new Promise((done) => setTimeout(done, 10));
        stdout.line("done " + line);
      }
      process.exit(0);`);
    t.strictSame(
      await given([...argv, server], "a\nb\nc\n"),
      ok("done a\ndone b\ndone c\n"),
      "every request is answered before the end of the input is seen",
    );

    const impatient = reader(`
      setTimeout(() => { stdout.line(typeof process.stdin); process.exit(4); }, 100);
      for await (const chunk of stdin.chunks());`);
    t.strictSame(
      await dialogue([...argv, impatient], []),
      ok("object\n", 4),
      "while a loop waits, a timer runs, and can touch process.stdin and exit",
    );

    for (const input of ["stdin", `openInput(${JSON.stringify(SHORT_FILE)})`]) {
      const startsDeep = stdinOnly(`let text;
        (function descend() { try { descend(); } catch {} text ??= ${input}.text(); })();
        console.log(text.trim());`);
      t.strictSame(
        await given(command({ name, argv }, startsDeep), "deep\n"),
        ok("deep\n"),
        "the first read comes from the edge of the stack",
      );
    }

    // A kill loses what a batch holds, so only a flush before the read can have written the prompt.
    const killed = reader(`stdout.batch(() => {
      stdout.write("prompt? ");
      openInput(process.argv[2]).line();
      process.kill(process.pid, "SIGKILL");
    });`);
    for (const origin of ["-", SHORT_FILE]) {
      const { stdout } = await given([...command({ name, argv }, killed), origin], "answer\n");
      t.equal(stdout, "prompt? ", `a batch is written before a read of ${origin}`);
    }

    if (name !== "node 20") {
      const scoped = reader(`let kept;
        { using input = openInput(${JSON.stringify(WINDOWS_FILE)}), same = openInput("-"); kept = input; stdout.line(input.line()); }
        stdout.line(kept.line() + " " + stdin.line());`);
      t.strictSame(
        await given(command({ name, argv }, scoped), "typed\n"),
        ok("row 0 é\nundefined typed\n"),
        "using closes a file, and leaves stdin open",
      );
    }

    // Windows cannot pass a folder as stdin.
    if (WINDOWS) return;
    for (const call of ["stdin.text()", "for await (const line of stdin.lines());"]) {
      const failing = reader(`try { ${call} } catch ({ code }) { stdout.line(code); }`);
      t.equal(fromPath([...argv, failing], folder).stdout, "EISDIR\n", call);
    }
  });
}
