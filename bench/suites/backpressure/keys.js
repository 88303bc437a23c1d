// This file reads the keys with which a viewer controls the reader under --watch.

/**
 * What the reader should be doing. Under "script" it follows a fixed sequence, and under "unstarted"
 * no program runs yet. The first key press leaves either state for good.
 * @typedef {"script" | "unstarted" | "read" | "stall" | "close"} ReaderState
 */

/** The watch ends after this long without a key, so that an endless writer is never left running. */
const IDLE_MINUTES = 15;

const CTRL_C = "\x03";
const CTRL_D = "\x04";
const ESCAPE = "\x1b";

/** @type {Record<string, ReaderState>} */
const READER_KEYS = { r: "read", s: "stall", c: "close" };

export class Keys {
  /** How many times the viewer has asked to start the programs anew. */
  restarts = 0;
  isListening = false;
  #quit = false;
  #lastPress = performance.now();

  /** @param {ReaderState} reader */
  constructor(reader) {
    this.reader = reader;
  }

  /** What the reader should do now. The script starts with a stall. */
  get action() {
    return this.reader === "script" || this.reader === "unstarted" ? "stall" : this.reader;
  }

  get hasQuit() {
    return this.#quit || performance.now() - this.#lastPress > IDLE_MINUTES * 60_000;
  }

  /** @param {string} typed */
  press(typed) {
    // An arrow key sends an escape sequence, which may end in one of our letters.
    const [plain = ""] = typed.toLowerCase().split(ESCAPE);
    for (const key of plain) {
      this.#lastPress = performance.now();
      if (key === "q" || key === CTRL_D) this.#quit = true;
      else if (key === "n") {
        this.restarts++;
        if (this.reader !== "stall") this.reader = "read";
      }
      // A pipe that has been closed cannot be opened again.
      else if (this.reader !== "close") this.reader = READER_KEYS[key] ?? this.reader;
    }
  }

  /** @param {NodeJS.ReadStream} terminal */
  listenTo(terminal) {
    this.isListening = true;
    terminal.setRawMode(true).unref();
    terminal.on("data", (bytes) => {
      // In raw mode, Ctrl-C arrives as a key and not as a signal.
      if (bytes.includes(CTRL_C)) process.kill(process.pid, "SIGINT");
      this.press(`${bytes}`);
    });
  }
}
