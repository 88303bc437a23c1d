// Tells a program's own `error` listeners on a stream from those that the runtime adds.
import { builtIn } from "./platform/built-ins.js";

const ENDINGS = ["error", "finish", "close", "end"];

/** @type {Set<string> | undefined} */
let runtimeSources;

/**
 * Returns the source text of the listeners that the runtime's `pipe`, `pipeline` and `once` add to a
 * stream. They differ between runtimes and versions, so they are learned from a spare stream.
 */
function sourcesOfRuntimeListeners() {
  const { pipeline, Readable, Writable } = builtIn("node:stream");
  const spare = new Writable().setMaxListeners(0);
  pipeline(new Readable({ read() {} }), spare, () => {});
  builtIn("node:events").once(spare, "drain");
  return new Set(ENDINGS.flatMap((event) => spare.listeners(event).map(String)));
}

/** @param {unknown} raw A listener, or the wrapper that `once` puts around one. */
function isOwn(raw) {
  runtimeSources ??= sourcesOfRuntimeListeners();
  return !runtimeSources.has(String(Object(raw).listener ?? raw));
}

/**
 * Lists the listeners with which the runtime waits for the stream to end or fail.
 * @param {NodeJS.WriteStream} stream
 */
export const runtimeListenersOf = (stream) =>
  ENDINGS.flatMap((event) =>
    stream
      .rawListeners(event)
      .flatMap((raw) => (isOwn(raw) ? [] : { event, listener: Object(raw) })),
  );

/** @param {() => NodeJS.WriteStream} getStream The program may have put anything in the stream's place. */
export function createListeners(getStream) {
  const hasHeard = new WeakSet();
  /** @param {string} event */
  const of = (event) => getStream()?.rawListeners?.(event) ?? [];
  /** Node's console adds a listener during each write, which is left out. */
  const all = () => of("error").filter((raw) => Object(raw).listener?.name !== "noop");

  return {
    hasOwn: () => all().some(isOwn),

    /**
     * Returns true if something is waiting for an `error` event. The listener that `pipe()` adds handles
     * nothing, and is known by the `unpipe` listener that comes with it.
     */
    isAwaited: () => all().filter((raw) => !hasHeard.has(raw)).length > of("unpipe").length,

    /** Records that the present listeners have heard the reader leave, and so wait no longer. */
    noteHeard() {
      for (const raw of all()) hasHeard.add(raw);
    },

    /**
     * Returns the program's own listeners, or none if they may be those of a package that copies into
     * the stream. Such packages, like zx and pump, listen for `finish` as well.
     */
    surelyOwn() {
      const own = all().filter(isOwn);
      return own.length > 0 && own.length > of("finish").filter(isOwn).length ? own : [];
    },
  };
}
