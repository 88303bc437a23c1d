// Makes `stdout` and `stderr` from their parts.
import { createBatch } from "./batch.js";
import { createEnding } from "./ending.js";
import { createHolding } from "./holding.js";
import { batchedMethods, checkedFunction, directMethods, withIsTerminal } from "./methods.js";
import { createOutlet } from "./outlet.js";
import { atEndOfTurn } from "./platform/clock.js";
import { flushBeforeStderr, printThroughHook } from "./register/terminal.js";
import { isStackOverflow } from "./write-all.js";

/** @import { Outlet } from "./outlet.js" */
/** @import { Platform } from "./platform/platform.js" */
/** @import { Stdout } from "./stdout.d.ts" */

/**
 * @param {Platform} platform
 * @param {((stdout: Outlet, stderr: Outlet) => boolean | void)[]} wraps Each sends a part of the console
 *   or the streams through the outlets. It returns false if that part could still overtake a batch.
 */
export function createOutputs(platform, wraps) {
  /** @type {Function | undefined} */
  let brokenPipeHandler;
  let isCrashing = false;
  /** @type {boolean | undefined} */
  let canHold;

  /**
   * @param {1 | 2} fd
   * @returns {Outlet}
   */
  const openOutlet = (fd) =>
    createOutlet(fd, platform, {
      // A failure of stdout must not cost stderr its message. The batch throws that failure later.
      flush: () => (fd === 1 ? batch.flush() : holding.stopQuietly()),
      lose(name, error) {
        // From now on, each call meets the failure at once.
        if (fd === 1) holding.stopQuietly();
        ending.lose(name, error);
      },
      handler: () =>
        brokenPipeHandler && ((error) => brokenPipeHandler?.(error, fd === 1 ? stdout : stderr)),
    });

  /**
   * Returns a function that writes at once, after all that stdout holds.
   * @param {Outlet} outlet
   */
  const printerFor = (outlet) => (/** @type {string | Uint8Array} */ data) => {
    outlet.flush();
    if (data.length === 0 || (outlet.isTerminal() && printThroughHook(outlet.name, data))) return;
    outlet.send(outlet.writeLines, data);
  };

  /** Returns false where nothing may ever be held. */
  function prepareToHold() {
    // A person at a terminal should see each line at once, and a worker can be ended with no warning.
    if (out.isTerminal() || !platform.isMainThread()) return false;
    try {
      ending.watch();
      if (err.isTerminal()) flushBeforeStderr(err.flush);
      return true;
    } catch {
      // The program has frozen `process` or its stream.
      return false;
    }
  }

  function batchBytes() {
    canHold ??= prepareToHold();
    return canHold && !out.isBroken() && !isCrashing && !ending.isExiting() ? out.batchBytes() : 0;
  }

  const [out, err] = [openOutlet(1), openOutlet(2)];
  const print = printerFor(out);
  /** @type {import("./batch.js").Batch} */
  const batch = createBatch(out, print);
  const holding = createHolding(batch.held, { batchBytes, flush: batch.flush });
  const ending = createEnding(platform, {
    onExit: holding.stopQuietly,
    isUnreported: holding.hasUnreported,
    report: (message) => err.send(err.writeLines, message),
  });
  const stdout = /** @type {Stdout} */ (withIsTerminal(batchedMethods(batch, holding, print), out));
  const stderr = withIsTerminal(directMethods(printerFor(err)), err);

  for (const wrap of wraps) {
    try {
      if (wrap(out, err) === false) canHold = false;
    } catch (error) {
      // The first read of stdin may come from a full stack, and can be made again.
      if (isStackOverflow(error)) throw error;
      // Importing must never throw, so where a private API is missing or frozen, nothing is wrapped.
      canHold = false;
    }
  }
  // A handler of an uncaught error can end the program with no further warning, by throwing. The
  // first batch may be opened in such a handler, so the watch starts now.
  platform.watchCrashes(() => {
    isCrashing = true;
    atEndOfTurn(() => {
      isCrashing = false;
    });
    holding.stopQuietly();
  });

  return {
    stdout,
    stderr,
    hasHandler: () => brokenPipeHandler !== undefined,
    /** @type {typeof import("./stdout.d.ts").onBrokenPipe} */
    onBrokenPipe(...args) {
      brokenPipeHandler = checkedFunction("onBrokenPipe", args);
    },
  };
}
