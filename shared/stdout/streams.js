// stdout and stderr, in three parts: encoding, the batch, and when it is flushed. They share a file
// because a fourth module would add a tenth to the time that importing the library takes.
import { BROKEN_PIPE_STATUS, readerHasLeft, writeAll, writeSome } from "./write-all.js";

/** @import { Output } from "./stdout.d.ts" */
/** @import { Write } from "./write-all.js" */

/**
 * @typedef {object} Endings
 * @property {() => void} crash An error is uncaught. A handler may yet keep the program alive.
 * @property {() => void} exit The program is ending, and may yet write.
 * @property {(status: number) => number} status Gives the status to end with instead.
 */

/**
 * What differs between the runtimes.
 * @typedef {object} Platform
 * @property {(fd: 1 | 2) => Write} writerFor
 * @property {(fd: 1 | 2, text: string, write: Write) => void} writeText Writes all of it.
 * @property {(fd: 1 | 2) => boolean} isTerminal
 * @property {() => number} now Milliseconds.
 * @property {(callback: () => void, milliseconds: number) => void} later
 * @property {(endings: Endings) => void} watchEndings Calls one at once if it is under way.
 * @property {(status: number) => never} exit Runs the exit listeners.
 * @property {(change: Endings["status"]) => void} changeStatus
 */

/**
 * What `register` uses of an output.
 * @typedef {object} Unbatched
 * @property {(data: string | Uint8Array) => unknown} attempt Writes at once. Returns a new failure.
 * @property {(error: unknown) => void} fail Does what the library does about a failure.
 * @property {(data: string | Uint8Array) => void} print Both.
 * @property {() => boolean} isTerminal
 * @property {() => boolean} hasHandler For a broken pipe.
 */

/** @typedef {Parameters<typeof import("./stdout.d.ts").onBrokenPipe>[0]} BrokenPipeHandler */

export const UNBATCHED = Symbol.for("yes-ports/stdout@1 unbatched");

// Encoding. Each `put` function writes into the buffer at an offset, and gives the offset after it.

/** Room for a full batch, and for the text that tops it up at three bytes a character. */
const buffer = new Uint8Array(96 * 1024);
const view = new DataView(buffer.buffer);

/** Given instead of an offset, for what must be joined into a string after all. */
const REFUSED = -1;
/** Up to this many characters, a loop is quicker than a call of the runtime's encoder. */
const SHORT_TEXT = 32;
/** A template's fixed parts and integers must fit in this, so that only its text needs checking. */
const TEMPLATE_BYTES = 8 * 1024;
const TEXT_LIMIT = buffer.length - TEMPLATE_BYTES;
/** The most that an integer takes, with what its last word spills. */
const INTEGER_BYTES = 24;
/** Compiling a call site costs as much as joining it this many times. */
const CALLS_BEFORE_COMPILING = 200;

const MINUS = 0x2d;
const NEWLINE = 0x0a;

/** @type {InstanceType<typeof TextEncoder> | undefined} Node loads its encoders on first use. */
let encoder;

/** @param {string} text @param {Uint8Array} bytes */
function encodeInto(text, bytes) {
  encoder ??= new TextEncoder();
  return encoder.encodeInto(text, bytes);
}

/** @param {string} text Its other half could come next. */
const endsInHalfPair = (text) => (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800;

/** Each number below 10,000 as four ASCII digits, the first in the lowest byte. */
const digits = new Int32Array(10_000);

/** Takes a millisecond or two, so it waits for its first use. */
function fillDigits() {
  digits[0] = 0x30303030;
  for (let n = 1; n < digits.length; n++)
    digits[n] = (Number(digits[(n / 10) | 0]) >> 8) | ((0x30 + (n % 10)) << 24);
}

/** @param {number} at @param {number} n Below 10,000. */
function putFourDigits(at, n) {
  view.setInt32(at, /** @type {number} */ (digits[n]), true);
  return at + 4;
}

/** @param {number} at @param {number} n From 0 to 2^31 - 1. */
function putInteger(at, n) {
  const high = (n / 10_000) | 0;
  const top = (high / 10_000) | 0;
  const first = top || high || n;
  const zeros = first > 99 ? (first > 999 ? 0 : 1) : first > 9 ? 2 : 3;
  view.setInt32(at, /** @type {number} */ (digits[first]) >> (8 * zeros), true);
  let end = at + 4 - zeros;
  if (top > 0) end = putFourDigits(end, high - top * 10_000);
  return high > 0 ? putFourDigits(end, n - high * 10_000) : end;
}

/** @param {number} at @param {string} text */
function putText(at, text) {
  const { length } = text;
  if (at + 3 * length > TEXT_LIMIT) return REFUSED;
  if (length > SHORT_TEXT)
    return endsInHalfPair(text) ? REFUSED : at + encodeInto(text, buffer.subarray(at)).written;
  let end = at;
  for (let i = 0; i < length; i++) {
    const unit = text.charCodeAt(i);
    if (unit < 0x80) {
      buffer[end++] = unit;
    } else if (unit < 0x800) {
      view.setUint16(end, 0x80c0 | (unit >> 6) | ((unit & 0x3f) << 8), true);
      end += 2;
    } else if ((unit & 0xf800) !== 0xd800) {
      view.setInt32(end, 0xe0 | (unit >> 12) | (lastTwoBytes(unit) << 8), true);
      end += 3;
    } else {
      const low = ++i < length ? text.charCodeAt(i) : 0;
      if (unit >= 0xdc00 || (low & 0xfc00) !== 0xdc00) return REFUSED;
      const point = 0x10000 + ((unit & 0x3ff) << 10) + (low & 0x3ff);
      const first = 0x80f0 | (point >> 18) | (((point >> 12) & 0x3f) << 8);
      view.setInt32(end, first | (lastTwoBytes(point) << 16), true);
      end += 4;
    }
  }
  return end;
}

/** @param {number} point Of its UTF-8, with the earlier in the lower byte. */
const lastTwoBytes = (point) => 0x8080 | ((point >> 6) & 0x3f) | ((point & 0x3f) << 8);

/** @param {number} at @param {unknown} value Any but a text, or an integer for putInteger. */
function putOther(at, value) {
  // Converting an object runs the program's code, which may print.
  if (typeof value === "function" || (typeof value === "object" && value !== null)) return REFUSED;
  // Above that, the division below can round up.
  if (typeof value !== "number" || !Number.isInteger(value) || Math.abs(value) >= 1e15)
    return putText(at, `${value}`);
  buffer[at] = MINUS;
  const start = value < 0 ? at + 1 : at;
  const high = (Math.abs(value) / 1e8) | 0;
  const low = (Math.abs(value) - high * 1e8) | 0;
  if (high === 0) return putInteger(start, low);
  return putFourDigits(putFourDigits(putInteger(start, high), (low / 10_000) | 0), low % 10_000);
}

/** @typedef {(at: number, ...values: unknown[]) => number} PutTemplate */

/** @type {PutTemplate} */
const refuse = () => REFUSED;

/** @param {string} part @returns {string} Code that puts it, four bytes at a time. */
function codeForPart(part) {
  const words = new Int32Array(part.length + 1);
  const { written } = encodeInto(part, new Uint8Array(words.buffer));
  const bytes = new DataView(words.buffer);
  let code = "";
  for (let i = 0; i < written; i += 4)
    code += `view.setInt32(at + ${i}, ${bytes.getInt32(i, true)}, true);`;
  return `${code} at += ${written};`;
}

/** @param {string} name Of a value. */
const codeForValue = (name) => `
  if (typeof ${name} === "string") at = putText(at, ${name});
  else if (typeof ${name} === "number" && (${name} | 0) === ${name} && ${name} >= 0) at = putInteger(at, ${name} | 0);
  else at = putOther(at, ${name});
  if (at < 0) return at;`;

/**
 * A function for one call site is a quarter faster than a loop over its parts. None of the
 * program's text goes into the code: only the numbers that its bytes make.
 * @param {readonly string[]} parts
 * @returns {PutTemplate}
 */
function compile(parts) {
  try {
    const bytes = parts.reduce((sum, part) => sum + 3 * part.length + INTEGER_BYTES, 0);
    if (bytes > TEMPLATE_BYTES || !Object.isFrozen(parts) || parts.some(endsInHalfPair))
      return refuse;
    if (digits[0] === 0) fillDigits();
    const names = parts.slice(1).map((_, i) => `v${i}`);
    const steps = parts.map(
      (part, i) => (i > 0 ? codeForValue(`v${i - 1}`) : "") + codeForPart(part),
    );
    const make = new Function(
      "{ view, putText, putInteger, putOther }",
      `return (at, ${names}) => { ${steps.join("")} return at; };`,
    );
    return make({ view, putText, putInteger, putOther });
  } catch {
    // The runtime forbids new code, or a part has a bad escape.
    return refuse;
  }
}

/** @type {WeakMap<object, PutTemplate | number>} By call site: its function, or its calls so far. */
const sites = new WeakMap();

/** @param {TemplateStringsArray} parts @returns {PutTemplate | undefined} Nothing while it is seldom used. */
function compiled(parts) {
  const site = sites.get(parts) ?? 0;
  if (typeof site === "function") return site;
  sites.set(parts, site < CALLS_BEFORE_COMPILING ? site + 1 : compile(parts));
  return undefined;
}

/** @param {unknown} value @param {string} wanted */
const wrongType = (value, wanted) =>
  new TypeError(`expected ${wanted}, not ${value === null ? "null" : typeof value}`);

/** @param {unknown} value @returns {value is Uint8Array} Also for one from another realm. */
const isBytes = (value) =>
  ArrayBuffer.isView(value) && Reflect.get(value, Symbol.toStringTag) === "Uint8Array";

/** @param {unknown} value @returns {value is TemplateStringsArray} */
const isTemplate = (value) => Array.isArray(value) && "raw" in value;

/** @param {TemplateStringsArray} parts @param {unknown[]} values The same as without a tag. */
function joinTemplate(parts, values) {
  if (values.length !== parts.length - 1)
    throw new TypeError(`expected ${parts.length - 1} values for a template, not ${values.length}`);
  let text = "";
  for (let i = 0; i < parts.length; i++) {
    if (parts[i] === undefined) throw new SyntaxError(`invalid escape in \`${parts.raw[i]}\``);
    text += i > 0 ? `${values[i - 1]}${parts[i]}` : parts[i];
  }
  return text;
}

/** @param {unknown} value @param {unknown[]} values @returns {string} What `line` prints for these arguments. */
function textOfLine(value, ...values) {
  if (typeof value === "string" || typeof value === "number") return `${value}\n`;
  if (isTemplate(value)) return `${joinTemplate(value, values)}\n`;
  throw wrongType(value, "a string, a number or a template");
}

/** @param {unknown} data @param {unknown[]} values @returns {string | Uint8Array} The same for `write`. */
function dataOfWrite(data, ...values) {
  if (typeof data === "string" || isBytes(data)) return data;
  if (isTemplate(data)) return joinTemplate(data, values);
  throw wrongType(data, "a string, a Uint8Array or a template");
}

// The batch. There is one, for stdout.

/** Bytes in a write. Half a default pipe, so that the reader works while the next batch is made. */
const BATCH_BYTES = 32 * 1024;
/** Text is joined first and encoded at this length: longer measures no faster, and shorter costs calls. */
const BATCH_CHARACTERS = 16 * 1024;

/** A lone integer is so quick to print that this many of them count as one call towards `pace`. */
const CALL = 8;

/**
 * A call can overflow the stack at any point, and the program may catch that. So nothing leaves the
 * batch until it has been written.
 * @param {(bytes: Uint8Array) => number} send Writes some of the bytes, and says how many.
 * @param {() => number} pace How many calls may be held before it is asked again. 0 flushes.
 */
function createBatch(send, pace) {
  let used = 0;
  let sent = 0;
  /** Comes after the bytes in buffer. */
  let text = "";
  /** What may be added before `pace` is asked again. */
  let credit = 0;

  function drain() {
    while (sent < used) {
      const count = send(buffer.subarray(sent, used));
      sent += count;
    }
    sent = used = 0;
  }

  function encodeText() {
    while (text !== "") {
      const { read, written } = encodeInto(text, used > 0 ? buffer.subarray(used) : buffer);
      used += written;
      text = text.slice(read);
      if (text !== "") drain();
    }
  }

  function flush() {
    encodeText();
    drain();
  }

  function overLimit() {
    if (credit <= 0) {
      const calls = pace();
      credit = calls > 1 ? CALL * calls : calls;
    }
    if (credit === 0) return flush();
    if (text.length > BATCH_CHARACTERS) encodeText();
    if (used > BATCH_BYTES) drain();
  }

  /** @param {number} end Of bytes that have been put after `used`. */
  function keep(end) {
    used = end;
    credit -= CALL;
    if (credit <= 0 || end > BATCH_BYTES) overLimit();
  }

  /** @param {number} end @param {number} cost In credit. */
  function keepLine(end, cost) {
    buffer[end] = NEWLINE;
    used = end + 1;
    credit -= cost;
    if (credit <= 0 || end >= BATCH_BYTES) overLimit();
  }

  /** @param {string} more */
  function addText(more) {
    text += more;
    credit -= CALL;
    if (credit <= 0 || text.length > BATCH_CHARACTERS) overLimit();
  }

  /** @param {Uint8Array} bytes */
  function addBytes(bytes) {
    if (text !== "") encodeText();
    if (used + bytes.length > buffer.length || bytes.length >= BATCH_BYTES) drain();
    if (bytes.length >= BATCH_BYTES) {
      for (let at = 0; at < bytes.length; ) at += send(bytes.subarray(at));
      return keep(0);
    }
    buffer.set(bytes, used);
    keep(used + bytes.length);
  }

  /** @type {unknown} The call site that was used last. */
  let lastParts;
  let putLast = refuse;

  /** @param {unknown} parts @returns {boolean} Whether `putLast` can now put this template at `used`. */
  function readyFor(parts) {
    if (text !== "" || used > BATCH_BYTES || parts !== lastParts) {
      const put = isTemplate(parts) && compiled(parts);
      if (!put) return false;
      encodeText();
      if (used > BATCH_BYTES) drain();
      lastParts = parts;
      putLast = put;
    }
    return true;
  }

  return {
    flush,

    /** @param {unknown} value @param {unknown[]} values */
    line(value, ...values) {
      if (typeof value === "string") return addText(`${value}\n`);
      if (typeof value === "number") {
        if ((value | 0) !== value || value < 0 || text !== "" || used > BATCH_BYTES)
          return addText(`${value}\n`);
        if (digits[0] === 0) fillDigits();
        return keepLine(putInteger(used, value | 0), 1);
      }
      const end = readyFor(value) ? putLast(used, ...values) : REFUSED;
      if (end >= 0) keepLine(end, CALL);
      else addText(textOfLine(value, ...values));
    },

    /** @param {unknown} given @param {unknown[]} values */
    write(given, ...values) {
      const end = typeof given !== "string" && readyFor(given) ? putLast(used, ...values) : REFUSED;
      if (end >= 0) return keep(end);
      const data = dataOfWrite(given, ...values);
      if (typeof data !== "string") return addBytes(data);
      // Half a surrogate pair must not join up with the next call's, by the luck of the batch.
      addText(endsInHalfPair(data) ? `${data.slice(0, -1)}\ufffd` : data);
    },

    /** Makes the next call ask `pace` again. */
    stopHolding() {
      credit = 0;
    },

    discard() {
      text = "";
      sent = used = credit = 0;
    },
  };
}

// When the batch is flushed, and what a failed write does.

/** Long enough to batch a loop that awaits, and well inside HOLD_MS. */
const IDLE_MS = 4;
/** Output waits no longer while calls keep coming. A longer pause between two ends a burst. */
const HOLD_MS = 20;
/** The first calls of a burst are written at once, which costs under a millisecond. */
const DIRECT_CALLS = 128;
/**
 * Reading the clock takes as long as printing a line. So it is read once in 2 calls after this many,
 * once in 3 after twice as many, and so on up to once in LONGEST_STRIDE.
 */
const CALLS_PER_STRIDE = 1024;
const LONGEST_STRIDE = 32;

/** @param {unknown} error From a write. A stack that overflows says nothing of the output. */
const isFailure = (error) => Object(error).name !== "RangeError";

/** @param {Platform} platform */
export function createStreams(platform) {
  const { now } = platform;
  /** @type {"unwatched" | "running" | "crashing" | "exiting"} */
  let phase = "unwatched";
  /** @type {BrokenPipeHandler | undefined} */
  let brokenPipeHandler;
  /** @type {{ status: number, message?: string } | undefined} Output is missing, so 0 would be a lie. */
  let loss;
  let timerSet = false;
  let holding = false;
  let burst = 0;
  let lastCall = 0;
  let lastWrite = 0;

  /** @type {Endings["status"]} */
  function statusAfterLoss(status) {
    if (!loss || status !== 0) return status;
    const { message } = loss;
    loss = { status: loss.status };
    if (message) err.unbatched.attempt(`${message}\n`);
    return loss.status;
  }

  function watchEndings() {
    if (phase !== "unwatched") return;
    phase = "running";
    platform.watchEndings({
      crash() {
        if (phase === "exiting") return;
        phase = "crashing";
        try {
          release();
        } catch {
          // The first error is the one to show. This one is remembered for the exit status.
        }
        flushLater();
      },
      exit() {
        phase = "exiting";
        release();
      },
      status: statusAfterLoss,
    });
  }

  function release() {
    holding = false;
    batch.stopHolding();
    batch.flush();
  }

  function flushLater() {
    if (timerSet) return;
    platform.later(() => {
      timerSet = false;
      if (phase === "crashing") phase = "running";
      release();
    }, IDLE_MS);
    timerSet = true;
  }

  /**
   * Output is held only while calls come fast, so that a signal or a long computation meets little of it.
   * @param {number} time
   */
  function mayHold(time) {
    if (Math.abs(time - lastCall) > HOLD_MS) burst = 0;
    lastCall = time;
    if (burst < DIRECT_CALLS || time - lastWrite > HOLD_MS || out.output.isTerminal) return false;
    watchEndings();
    if (phase !== "running" || loss) return false;
    flushLater();
    return true;
  }

  function pace() {
    const time = now();
    if (!holding || time !== lastCall) holding = mayHold(time);
    const stride = 1 + ((burst / CALLS_PER_STRIDE) | 0);
    burst = Math.min(burst + stride, LONGEST_STRIDE * CALLS_PER_STRIDE - 1);
    return holding ? stride : 0;
  }

  /** @param {1 | 2} fd @param {string} name */
  function open(fd, name) {
    const write = platform.writerFor(fd);
    /** @type {unknown} Nothing is written after a gap. */
    let failure;
    /** @type {boolean | undefined} */
    let terminal;

    function refuse() {
      if (fd === 1) batch.discard();
      // Throwing from an exit listener would skip the others.
      if (phase === "exiting") platform.changeStatus(statusAfterLoss);
      else if (!readerHasLeft(failure)) throw failure;
    }

    /** @param {unknown} error */
    function fail(error) {
      if (failure) return refuse();
      failure = error;
      if (fd === 1) batch.discard();
      const left = readerHasLeft(error);
      if (left && Object(error).code !== "ECONNRESET") Reflect.set(Object(error), "code", "EPIPE");
      if (left && brokenPipeHandler) return brokenPipeHandler(Object(error), output);
      watchEndings();
      if (left && phase !== "exiting") platform.exit(BROKEN_PIPE_STATUS);
      holding = false;
      loss ??= left
        ? { status: BROKEN_PIPE_STATUS }
        : { status: 1, message: `${name}: ${Object(error).message}` };
      refuse();
    }

    /** @param {Uint8Array} bytes */
    function send(bytes) {
      let error = failure;
      try {
        const count = error ? 0 : writeSome(write, bytes);
        // Time spent blocked in a write is the reader's slowness, not the program's.
        lastCall = lastWrite = now();
        if (count > 0) return count;
      } catch (thrown) {
        if (!isFailure(thrown)) throw thrown;
        error = thrown;
      }
      fail(error);
      return bytes.length;
    }

    /** @type {Unbatched["attempt"]} */
    function attempt(data) {
      batch.flush();
      if (failure) return refuse();
      if (data.length === 0) return;
      try {
        return typeof data === "string"
          ? platform.writeText(fd, data, write)
          : writeAll(write, data);
      } catch (error) {
        if (!isFailure(error)) throw error;
        return error;
      }
    }

    /** @type {Unbatched} */
    const unbatched = {
      attempt,
      fail,
      print(data) {
        const error = attempt(data);
        if (error) fail(error);
      },
      isTerminal: () => (terminal ??= platform.isTerminal(fd)),
      hasHandler: () => brokenPipeHandler !== undefined,
    };

    /** @type {Pick<typeof batch, "line" | "write" | "flush">} stderr holds nothing. */
    const methods =
      fd === 1
        ? { line: batch.line, write: batch.write, flush: batch.flush }
        : {
            line: (value, ...values) => unbatched.print(textOfLine(value, ...values)),
            write: (data, ...values) => unbatched.print(dataOfWrite(data, ...values)),
            flush() {},
          };
    // A getter in the literal would make V8 look `line` up in a dictionary at every call.
    const output = /** @type {Output} */ (
      Object.defineProperties(methods, {
        isTerminal: { get: unbatched.isTerminal, enumerable: true, configurable: true },
        [UNBATCHED]: { value: unbatched },
      })
    );
    return { send, output, unbatched };
  }

  const batch = createBatch((bytes) => out.send(bytes), pace);
  const out = open(1, "stdout");
  const err = open(2, "stderr");

  /** @param {BrokenPipeHandler} handler */
  function onBrokenPipe(handler) {
    if (typeof handler !== "function") throw new TypeError("expected a function");
    brokenPipeHandler = handler;
  }

  return { stdout: out.output, stderr: err.output, onBrokenPipe };
}
