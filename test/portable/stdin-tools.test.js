// Small tools that read frames and streams, each against its real counterpart, on every runtime.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import t from "tap";
import { createMessageConnection } from "vscode-jsonrpc/node";
import { command, RUNTIMES } from "../support/library.js";
import { needs } from "../support/needs.js";
import { run } from "../support/portable.js";
import { ENV, NODE26, ROOT, scratch } from "../support/project.js";
import { example } from "../support/stdin.js";

const tool = (name) => join(ROOT, `test/fixtures/stdin/tools/${name}.mjs`);
const [server, counter] = ["Content-Length", "createGunzip"].map(example);
const outcome = ({ status, stdout, stderr }) => ({ status, stdout, stderr });

const cwd = scratch();
const ROWS = Array.from({ length: 5000 }, (_, i) => `row ${i} é🐢\n`).join("");
const packed = gzipSync(ROWS);
writeFileSync(join(cwd, "whole.gz"), packed);
writeFileSync(join(cwd, "cut.gz"), packed.subarray(0, -100));

const BLOBS = [Buffer.alloc(300_000, "\xff\r\n\0", "latin1"), Buffer.alloc(0), Buffer.from("\né")];
let blobNames;
function storeBlobs() {
  const git = (args, input) => `${execFileSync("git", args, { cwd, env: ENV, input })}`.trim();
  git(["init", "--quiet"]);
  return BLOBS.map((blob) => git(["hash-object", "-w", "--stdin"], blob));
}

t.jobs = 2;
for (const runtime of RUNTIMES) {
  const { name, argv } = runtime;

  t.test(`${name}: vscode-jsonrpc talks to the manual's server`, async (t) => {
    const child = spawn(argv[0], [...argv.slice(1), server], { env: ENV });
    t.teardown(() => child.kill("SIGKILL"));
    const closed = once(child, "close");
    const client = createMessageConnection(child.stdout, child.stdin);
    client.onClose(() => client.dispose());
    client.listen();
    await client.sendNotification("initialized", {});
    const texts = ["Zoë 日本語 🐢\r\n", "é🐢x".repeat(720_000), "", ...ROWS.split("\n", 50)];
    const replies = await Promise.all(texts.map((text) => client.sendRequest("echo", { text })));
    t.ok(
      replies.every(({ text }, i) => text === texts[i]),
      "text that is not ASCII, 5 MB, and many requests at once",
    );
    await t.rejects(client.sendRequest("other"), { code: -32601 });
    child.stdin.end();
    t.strictSame(await closed, [0, null]);
  });

  t.test(`${name}: a client of git cat-file --batch`, needs("git"), async (t) => {
    blobNames ??= storeBlobs();
    const args = ["absent", ...blobNames];
    const { status, bytes } = await run([...command(runtime, tool("cat-file")), ...args], { cwd });
    const parts = ["absent missing\n", ...BLOBS.flatMap((blob) => ["blob\n", blob])];
    t.equal(status, 0);
    t.ok(bytes.equals(Buffer.concat(parts.map((part) => Buffer.from(part)))));
  });

  t.test(`${name}: a prefix on a child's lines`, async (t) => {
    const code = `process.stdout.write(zlib.gunzipSync(fs.readFileSync("whole.gz")));
      process.stderr.write("no ending"); process.exitCode = 3;`;
    const prefix = [...command(runtime, tool("prefix")), NODE26, "-e", code];
    const { status, stdout } = await run(prefix, { cwd });
    t.equal(status, 3);
    t.strictSame(stdout.match(/^\[err\].*/gm), ["[err] no ending"]);
    t.ok(stdout.replace("[err] no ending\n", "") === ROWS.replaceAll("row", "[out] row"));
  });

  t.test(`${name}: the manual's counter of lines in gzip files reports a cut file`, async (t) => {
    const names = ["whole.gz", "cut.gz", "missing.gz"];
    t.match(outcome(await run([...command(runtime, counter), ...names], { cwd })), {
      status: 1,
      stdout: /^5000 whole.gz\n$/,
      stderr: /^cut.gz: unexpected end of file\nmissing.gz: .*no such file.*\n$/i,
    });
  });
}
