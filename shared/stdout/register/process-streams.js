// process.stdout and process.stderr on Node and Bun, made to behave as Node's do on a file.

/** @param {NodeJS.Process} process */
function defineStream(process) {
  const { Writable } = process.getBuiltinModule("node:stream");

  return class BlockingStream extends Writable {
    _isStdio = true;
    readable = false;
    /** Programs call this to get what this stream does anyway. */
    _handle = { setBlocking: () => 0 };
    #print;
    #hasEncoding = false;
    /** @type {unknown} */
    #failure;

    /** @param {number} fd @param {import("../register.js").Print} printer */
    constructor(fd, printer) {
      super({ decodeStrings: false });
      this.fd = fd;
      this.#print = printer;
    }

    /**
     * @param {string | Uint8Array} chunk
     * @param {unknown} [encoding]
     * @param {unknown} [callback]
     * @returns {boolean}
     */
    write(chunk, encoding, callback) {
      if (
        typeof chunk === "string" &&
        encoding === undefined &&
        callback === undefined &&
        this.#isIdle()
      ) {
        // The stream's machinery costs a fifth of the call. Throwing also stops a writer that
        // never lets the event loop deliver an error event.
        this.#print(chunk);
        return true;
      }
      if (this.#failure && !callback && typeof encoding !== "function") throw this.#failure;
      // Bun's own stream writes all text as UTF-8, and the program must print the same as there.
      const used = process.versions.bun && typeof encoding === "string" ? "utf8" : encoding;
      return Reflect.apply(super.write, this, [chunk, used, callback]);
    }

    #isIdle() {
      return this.writableCorked === 0 && !this.writableEnded && !this.#hasEncoding;
    }

    /** @param {BufferEncoding} encoding */
    setDefaultEncoding(encoding) {
      if (process.versions.bun) return this;
      this.#hasEncoding = true;
      return super.setDefaultEncoding(encoding);
    }

    /** @type {import("node:stream").Writable["_write"]} */
    _write(chunk, encoding, done) {
      const isEncoded = typeof chunk === "string" && encoding !== "utf8";
      try {
        this.#print(isEncoded ? Buffer.from(chunk, encoding) : chunk);
      } catch (error) {
        this.#failure = error;
        return done(/** @type {Error} */ (error));
      }
      done();
    }

    /** @type {import("node:stream").Writable["_destroy"]} Like the real ones, it outlives `end`. */
    _destroy(error, done) {
      done(error);
      Object(this)._undestroy();
    }

    destroySoon() {
      this.destroy();
    }

    ref() {
      return this;
    }

    unref() {
      return this;
    }
  };
}

/**
 * A terminal keeps the runtime's own stream, which blocks already and has the cursor methods.
 * @param {NodeJS.Process} process
 * @param {import("../register.js").Printers} print
 */
export function replaceProcessStreams(process, print) {
  /** @type {ReturnType<typeof defineStream> | undefined} Made on first use: Bun takes 5 ms to load node:stream. */
  let Stream;
  for (const [name, fd] of /** @type {const} */ ([
    ["stdout", 1],
    ["stderr", 2],
  ])) {
    if (print.onTerminal[name]) continue;
    /** @type {unknown} */
    let stream;
    // Bun makes the pipe non-blocking if its own property is read or redefined, but not if it is assigned.
    const writable = Reflect.set(process, name, undefined);
    Object.defineProperty(process, name, {
      configurable: true,
      enumerable: true,
      get() {
        Stream ??= defineStream(process);
        stream ??= new Stream(fd, print[name]);
        return stream;
      },
      ...(writable && { set: (value) => (stream = value) }),
    });
  }
}
