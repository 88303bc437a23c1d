// Where register's writes go, and who hears of it when one fails: the program, if it is listening,
// and otherwise the library.
import { UNBATCHED } from "../outputs.js";
import { BROKEN_PIPE_STATUS, readerHasLeft } from "../write-all.js";

/** @import { Output } from "../stdout.d.ts" */
/** @import { Unbatched } from "../outputs.js" */

/** A loop that never yields would never hear its `error` event. After this long it is told at once. */
const UNHEARD_MS = 1000;

const { now } = Date;
/** A listener has yet to run. Under `2>&1` it may report on stderr, whose reader has left too. */
let telling = 0;

/** @param {NodeJS.WriteStream} stream Less those of `pipe` and of Node's console, which handle nothing. */
function hasOwnListener(stream) {
  const own = stream.rawListeners("error").filter((raw) => Object(raw).listener?.name !== "noop");
  return own.length > stream.listenerCount("unpipe");
}

/** @param {unknown} error */
const isClosed = (error) => Object(error).code === "EBADF" || Object(error).name === "BadResource";

/** A program that is told of a broken pipe, and lets that go uncaught, still ends quietly. */
function exitQuietlyIfUncaught() {
  /** @param {unknown} error */
  function exit(error) {
    if (readerHasLeft(error) || readerHasLeft(Object(error).cause))
      process.exit(BROKEN_PIPE_STATUS);
  }
  process.on("uncaughtExceptionMonitor", exit);
  for (const name of process.versions.deno ? ["error", "unhandledrejection"] : []) {
    Object(globalThis).addEventListener(
      name,
      (/** @type {{ error?: unknown, reason?: unknown }} */ event) =>
        exit(event.error ?? event.reason),
    );
  }
}

/** @param {"stdout" | "stderr"} name @param {Output} output */
export function createOutlet(name, output) {
  /** @type {Unbatched} */
  const { attempt, fail, hasHandler } = Reflect.get(output, UNBATCHED);
  /** @type {{ error: unknown, at: number, heard: boolean } | undefined} The reader has left, and the program is told. */
  let notice;
  let streamOf = () => /** @type {NodeJS.WriteStream} */ (process[name]);

  /** @param {unknown} error @param {boolean} thrown At the caller, who has then heard. */
  function giveNotice(error, thrown) {
    const given = { error, at: now(), heard: thrown };
    notice = given;
    if (!thrown) {
      telling++;
      streamOf().once(process.getBuiltinModule("node:events").errorMonitor, () =>
        process.nextTick(() => {
          given.heard = true;
          telling--;
        }),
      );
    }
    if (hasHandler()) fail(error);
    else exitQuietlyIfUncaught();
  }

  /** The program writes after its reader has left. */
  function writeAgain() {
    if (notice?.heard) fail(notice.error);
    else if (notice && now() - notice.at > UNHEARD_MS && !hasHandler()) {
      notice.heard = true;
      streamOf().emit("error", notice.error);
    }
  }

  /**
   * @param {unknown} error
   * @param {() => boolean} [isThrown] Whether the caller of this write will have it thrown at it.
   * @returns {unknown} The error, if it is the runtime's to report in its own way.
   */
  function failed(error, isThrown) {
    if (isClosed(error)) return error;
    const left = readerHasLeft(error);
    const thrown = left && !hasHandler() && (isThrown?.() ?? false);
    if (!thrown && !hasOwnListener(streamOf()))
      return left && telling > 0 ? undefined : fail(error);
    if (left) giveNotice(error, thrown);
    return error;
  }

  /** @param {string | Uint8Array} data @param {() => boolean} [isThrown] @returns {unknown} As `failed` does. */
  function write(data, isThrown) {
    if (notice) return data.length > 0 ? writeAgain() : undefined;
    const error = attempt(data);
    return error && failed(error, isThrown);
  }

  /** @param {unknown} error Of a console that has no way to report it: the stream does. */
  function report(error) {
    if (error && !isClosed(error)) process.nextTick(() => streamOf().emit("error", error));
  }

  return {
    name,
    output,
    write,
    writeAgain,
    readerLeft: () => notice !== undefined,
    /** @param {string | Uint8Array} data For a console that does not write through the stream. */
    log: (data) => report(write(data)),
    /** @param {unknown} error The same, when it has found a failure by other means. */
    logFailed: (error) => (notice ? writeAgain() : report(failed(error))),
    /** @param {NodeJS.WriteStream} stream The runtime's own, whatever a program later puts in its place. */
    attach(stream) {
      streamOf = () => stream;
    },
  };
}

/** @typedef {ReturnType<typeof createOutlet>} Outlet */
