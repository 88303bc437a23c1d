// Keeps `pipeline` from ending process.stdout or process.stderr, as it would any other stream.
import { releasePipeline } from "../listeners.js";
import { atEndOfTurn } from "../platform/clock.js";

/**
 * Returns true if the runtime's `pipeline` made the call of this method that is under way.
 * @param {Function} method
 */
function isCalledByPipeline(method) {
  const { stackTraceLimit } = Error;
  const trace = { stack: "" };
  Reflect.set(Error, "stackTraceLimit", 1);
  Error.captureStackTrace(trace, method);
  Reflect.set(Error, "stackTraceLimit", stackTraceLimit);
  return /^.*\n.*\binternal[/:]streams\/pipeline\b/.test(trace.stack);
}

/**
 * Returns an `end` that `pipeline` cannot end the stream with. It only gives the events for which
 * `pipeline` waits, so the program's later output goes on.
 * @param {NodeJS.WriteStream} stream
 * @param {() => void} [onEnd] It is called when the program itself has ended the stream.
 */
export function endFor(stream, onEnd) {
  const base = Object.getPrototypeOf(stream);
  /** @this {unknown} @param {unknown[]} args */
  return function end(...args) {
    if (!isCalledByPipeline(end)) {
      const result = base.end.apply(this, args);
      onEnd?.();
      return result;
    }
    while (stream.writableCorked > 0) stream.uncork();
    // The callbacks and the errors of the writes come first.
    atEndOfTurn(() => releasePipeline(stream));
    return this;
  };
}
