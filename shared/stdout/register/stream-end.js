// Keeps `pipeline` from ending or destroying process.stdout and process.stderr, as it would any other
// stream. It only gets the events for which it waits, so the program's later output goes on.
import { runtimeListenersOf } from "../listeners.js";
import { atEndOfTurn } from "../platform/clock.js";

/**
 * Returns true if the runtime's `pipeline` made the call of this method that is under way. It calls
 * `end` itself, and `destroy` through one helper.
 * @param {Function} method
 */
function isCalledByPipeline(method) {
  const { stackTraceLimit } = Error;
  const trace = { stack: "" };
  Reflect.set(Error, "stackTraceLimit", 2);
  Error.captureStackTrace(trace, method);
  Reflect.set(Error, "stackTraceLimit", stackTraceLimit);
  return /^.*\n(.*internal.streams.destroy.*\n)?.*internal.streams.pipeline/.test(trace.stack);
}

/**
 * Emits the events, and removes what `pipeline` leaves behind. Its listeners would swallow a later
 * error, and its mark on a stream that it tried to destroy would end the next pipeline too soon.
 * @param {NodeJS.WriteStream} stream
 * @param {string[]} events
 */
function release(stream, events) {
  const dead = runtimeListenersOf(stream);
  for (const event of events) stream.emit(event);
  for (const { event, listener } of dead) stream.off(event, listener);
  for (const key of Object.getOwnPropertySymbols(stream))
    if (/destroyed$/i.test(`${key.description}`)) Reflect.deleteProperty(stream, key);
}

/**
 * @param {NodeJS.WriteStream} stream
 * @param {() => void} [onEnd] It is called when the program itself has ended the stream.
 */
export function endingMethods(stream, onEnd) {
  const base = Object.getPrototypeOf(stream);
  /** @this {unknown} @param {unknown[]} args */
  function end(...args) {
    if (isCalledByPipeline(end)) {
      while (stream.writableCorked > 0) stream.uncork();
      // The callbacks and the errors of the writes come first.
      atEndOfTurn(() => release(stream, ["finish", "close"]));
      return this;
    }
    const result = base.end.apply(this, args);
    onEnd?.();
    return result;
  }
  /** @this {unknown} @param {unknown[]} args */
  function destroy(...args) {
    if (!isCalledByPipeline(destroy)) return base.destroy.apply(this, args);
    process.nextTick(release, stream, ["close"]);
    return this;
  }
  return { end, destroy };
}
