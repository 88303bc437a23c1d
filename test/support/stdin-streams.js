// What openInput must do with streams. Each runtime has streams of its own, so this file needs no
// package, and each of them runs it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createReadStream } from "node:fs";
import { connect, createServer } from "node:net";
import { PassThrough, Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { runInNewContext } from "node:vm";
import { openInput } from "../../shared/stdout/stdin.js";
import { collect } from "./stdin-model.js";

const bytes = (text) => new TextEncoder().encode(text);
const closing = (stream) => new Promise((done) => stream.once("close", done));
const itself = (error) => (thrown) => thrown === error;

async function* generate(...chunks) {
  yield* chunks;
}

/** Each kind makes a stream that is fed by hand, and says whether the stream has been released. */
const KINDS = {
  node() {
    const stream = new Readable({ objectMode: true, read() {} });
    return {
      stream,
      give: (chunk) => stream.push(chunk),
      fail: (error) => stream.destroy(error),
      isReleased: () => stream.destroyed,
    };
  },
  web() {
    let controller;
    let isCancelled = false;
    const stream = new ReadableStream({
      start(given) {
        controller = given;
      },
      cancel() {
        isCancelled = true;
        throw new Error("a failure to cancel is no unhandled rejection");
      },
    });
    return {
      stream,
      give: (chunk) => controller.enqueue(chunk),
      fail: (error) => controller.error(error),
      isReleased: () => isCancelled && !stream.locked,
    };
  },
  iterator() {
    const { stream, give, fail } = KINDS.web();
    const reader = stream.getReader();
    let returns = 0;
    const iterator = {
      next: () => reader.read(),
      return() {
        returns++;
        throw new Error("a failure to return is not thrown");
      },
    };
    const iterable = { [Symbol.asyncIterator]: () => iterator };
    return { stream: iterable, give, fail, isReleased: () => returns === 1 };
  },
};

const FOR_EVERY_KIND = {
  async "a blocking call is refused, even if its input has arrived"({ stream, give }) {
    const input = openInput(stream);
    give(bytes("a\nb\n"));
    assert.equal(await input.promises.line(), "a");
    const loops = [input.lines(), input.byteLines(), input.chunks()].map((loop) => loop.next);
    for (const call of [input.line, input.text, input.bytes, () => input.bytes(0), ...loops])
      assert.throws(call, { code: "ERR_INPUT_ASYNC_ONLY", message: /for await.*promises/ });
    assert.equal(await input.promises.line(), "b");
  },
  async "its failure fails every call that needs more"({ stream, give, fail }) {
    // From a descriptor, such an error would mean a full stack, or the end.
    const error = Object.assign(new RangeError("broken"), { code: "EOF" });
    const { promises, lines } = openInput(stream);
    give(bytes("whole\nhal"));
    assert.equal(await promises.line(), "whole");
    const waiting = [promises.line(), promises.bytes(4), promises.text(), collect(lines())];
    fail(error);
    await Promise.all(waiting.map((call) => assert.rejects(call, itself(error))));
    assert.equal(`${await promises.bytes(3)}`, "hal");
    await assert.rejects(promises.bytes(1), itself(error));
  },
  async "a failure before the first read waits for that read"({ stream, fail }) {
    const error = new Error("early");
    const input = openInput(stream);
    fail(error);
    await setImmediate();
    await assert.rejects(input.promises.line(), itself(error));
  },
  async "a chunk that is not bytes is a TypeError for good"({ stream, give, isReleased }) {
    const input = openInput(stream);
    for (const chunk of [bytes("a\n"), "b\n", bytes("c\n")]) give(chunk);
    assert.equal(await input.promises.line(), "a");
    const refusal = { name: "TypeError", path: "stream", message: /String.*no encoding/ };
    await assert.rejects(input.promises.line(), refusal);
    await assert.rejects(input.promises.line(), refusal);
    assert.ok(isReleased());
  },
  async "close releases a stream that was never read"({ stream, isReleased }) {
    const input = openInput(stream);
    input[Symbol.dispose]();
    input.close();
    assert.ok(isReleased());
    assert.equal(await input.promises.line(), undefined);
  },
  async "close ends every call that waits"({ stream, give, isReleased }) {
    const { promises, lines, close } = openInput(stream);
    give(bytes("x".repeat(100_000)));
    await promises.bytes(1);
    const waiting = [promises.text(), promises.bytes(9), promises.line(), collect(lines())];
    await setImmediate();
    close();
    assert.ok(isReleased());
    assert.deepEqual(await Promise.all(waiting), ["", undefined, undefined, []]);
    assert.equal((await promises.bytes()).length, 0);
  },
};

const OTHERS = {
  async "it asks for no chunk before a call needs it"() {
    let pulls = 0;
    const next = () => bytes(`${++pulls}\n`);
    async function* endless() {
      for (;;) yield next();
    }
    const web = new ReadableStream({ pull: (to) => to.enqueue(next()) }, { highWaterMark: 0 });
    const node = new Readable({ highWaterMark: 0, read: () => node.push(next()) });
    for (const stream of [endless(), web, node]) {
      pulls = 0;
      const { promises } = openInput(stream);
      await promises.bytes(0);
      await setImmediate();
      assert.equal(pulls, 0);
      assert.deepEqual([await promises.line(), `${await promises.bytes(2)}`], ["1", "2\n"]);
      await setImmediate();
      // One of Node's streams may fetch one chunk for its own buffer.
      assert.ok(pulls <= (stream === node ? 3 : 2), `${pulls} pulls`);
    }
  },
  async "timers run while a stream always has a chunk ready"() {
    let hasRun = false;
    async function* eager() {
      setTimeout(() => {
        hasRun = true;
      });
      while (!hasRun) yield bytes("x");
    }
    assert.match(await openInput(eager()).promises.text(), /^x+$/);
  },
  async "bytes may be empty, shared or from another realm, and nothing else passes"() {
    const shared = new Uint8Array(new SharedArrayBuffer(200_002), 2).fill(97);
    const foreign = runInNewContext("Uint8Array.of(98, 10)");
    const { promises } = openInput(generate(bytes(""), shared, bytes(""), foreign));
    assert.ok((await promises.bytes(150_000)).buffer instanceof ArrayBuffer);
    assert.equal(await promises.line(), `${"a".repeat(50_000)}b`);
    for (const chunk of [undefined, null, 10, "", [10], Uint16Array.of(10), new ArrayBuffer(1)])
      await assert.rejects(openInput(generate(chunk)).promises.text(), TypeError);
  },
  async "a stream may overwrite a large chunk as soon as it has been read"() {
    const memory = new Uint8Array(300_000).fill(97);
    const { promises } = openInput(generate(memory));
    await promises.bytes(1);
    memory.fill(0);
    assert.ok((await promises.text()) === "a".repeat(299_999));
  },
  async "a failure with no error is not the end"() {
    const destroyed = new PassThrough();
    const { promises } = openInput(destroyed);
    const line = promises.line();
    destroyed.destroy();
    await assert.rejects(line, { code: "ERR_STREAM_PREMATURE_CLOSE" });
    await assert.rejects(openInput(destroyed).promises.line(), /Premature close/);
    const { stream, fail } = KINDS.web();
    fail(undefined);
    await assert.rejects(openInput(stream).promises.text(), { path: "stream" });
  },
  async "what had arrived before a failure is delivered first"() {
    const { stream, give, fail } = KINDS.node();
    const { promises } = openInput(stream);
    give(bytes("a\n"));
    fail(new Error("late"));
    assert.equal(await promises.line(), "a");
    await assert.rejects(promises.line(), /late/);
  },
  async "a stream that is already flowing loses nothing"() {
    const stream = new PassThrough().resume();
    await setImmediate();
    const input = openInput(stream);
    stream.end("a\n");
    await setImmediate();
    assert.equal(await input.promises.text(), "a\n");
  },
  async "a web stream is unlocked at its end, and a locked one is refused at once"() {
    const { body } = new Response("a\n");
    const input = openInput(body);
    assert.throws(() => openInput(body), TypeError);
    assert.deepEqual([await collect(input.lines()), body.locked], [["a"], false]);
    input.close();
  },
  async "errors name the file of a file's stream"({ node }) {
    const input = openInput(createReadStream(node));
    assert.throws(input.line, { path: node });
    input.close();
  },
  async "a child that exits before the first read loses nothing"({ node }) {
    const child = spawn(node, ["-p", "'a\\nb'"], { stdio: ["ignore", "pipe", "inherit"] });
    const input = openInput(child.stdout);
    await once(child, "exit");
    await setImmediate();
    assert.deepEqual(await collect(input.lines()), ["a", "b"]);
  },
  async "a child closes though its output has not been read to the end"({ node }) {
    const code = "console.log('a\\n'.repeat(2000) + 'b'); console.error('c')";
    for (const readsFirst of [false, true]) {
      const child = spawn(node, ["-e", code], { stdio: ["ignore", "pipe", "pipe"] });
      const [out, err] = [openInput(child.stdout), openInput(child.stderr)];
      const closed = once(child, "close");
      const start = readsFirst ? `${await out.promises.line()}\n` : "";
      await closed;
      assert.equal(start + (await out.promises.text()), `${"a\n".repeat(2000)}b\n`);
      assert.equal(await err.promises.text(), "c\n");
    }
  },
  async "a socket can still reply after its input has ended"() {
    const server = createServer({ allowHalfOpen: true }).listen(0, "127.0.0.1");
    await once(server, "listening");
    const client = connect({ port: server.address().port, host: "127.0.0.1", allowHalfOpen: true });
    const reply = openInput(client).promises.text();
    client.end("question");
    const [socket] = await once(server, "connection");
    const listeners = socket.listenerCount("error");
    const question = await openInput(socket).promises.text();
    assert.equal(socket.listenerCount("error"), listeners, "a failed reply would be reported");
    socket.end(`${question}?`);
    await closing(socket);
    assert.equal(await reply, "question?");
    server.close();
  },
};

/** Prints each case that fails, and then "done". `node` is the path of a Node to start as a child. */
export async function tryStreams(node) {
  const report = (title) => (error) => console.log(`${title}: ${error?.stack}`);
  for (const [kind, make] of Object.entries(KINDS)) {
    for (const [title, attempt] of Object.entries(FOR_EVERY_KIND))
      await attempt(make()).catch(report(`${kind}: ${title}`));
  }
  for (const [title, attempt] of Object.entries(OTHERS))
    await attempt({ node }).catch(report(title));
  console.log("done");
}
