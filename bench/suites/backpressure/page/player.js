// This is the replay page's script, which runs in the browser. It only ever sets text, and never
// markup, so that a program's name and code stay text.

/** @import { Lane, Scene, Shown } from "./scene.js" */

/** One step is this many seconds, which is the time between two frames of a recording. */
const STEP = 0.1;
/** Each turn of the event loop moves its wheel by this many degrees, or about a circle a second. */
const DEGREES_PER_TURN = 2;

/** Code of up to this many lines has room for larger letters. */
const SHORT_CODE = 12;

const PHASES = {
  stall: {
    label: "reader stalls",
    caption: "The reader has stalled: it is still there, but reads nothing.",
  },
  read: { label: "reads", caption: "The reader is reading." },
  close: { label: "leaves", caption: "The reader has left, and has closed its end of the pipe." },
};
const CAPTIONS = {
  before: "Make your prediction, and then press Play.",
  after: "This is what each runtime did. Drag the slider to look again.",
};
/** @type {Partial<Shown>} A lane shows this until the viewer presses Play. */
const UNKNOWN = { stateText: "?", queueText: "?", pipeText: "?", readerText: "?" };
/** @type {Partial<Shown>} A lane shows this before its first frame. */
const UNSTARTED = { stateText: "not started" };

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const picker = /** @type {HTMLSelectElement} */ (byId("scenes"));
const slider = /** @type {HTMLInputElement} */ (byId("time"));
/** @type {[Scene, ...Scene[]]} */
const scenes = JSON.parse(byId("recordings").textContent ?? "");

let [scene] = scenes;
let time = 0;
/** Nothing of the recording is shown, and the slider is off, until Play has been pressed. */
let hasStarted = false;
/** @type {number | undefined} The request for the next animation frame, while the replay plays. */
let playing;

/** @param {string} tag @param {string} text */
const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

/** Leaves equal text alone, so that a screen reader does not announce it again. @param {Element} node @param {string} text */
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {Lane} lane @returns {Partial<Shown>} */
function shownBy({ changes, summary }) {
  if (changes.length === 0) return { note: summary };
  if (!hasStarted) return UNKNOWN;
  const past = changes.filter((change) => change.time <= time).map(({ shown }) => shown);
  const shown = Object.assign({}, UNSTARTED, ...past);
  return time >= scene.seconds ? { ...shown, note: summary } : shown;
}

/** @param {HTMLElement} node @param {Lane} lane */
function drawLane(node, lane) {
  const shown = shownBy(lane);
  const texts = { ...shown, runtime: lane.runtime };
  for (const slot of node.querySelectorAll("[data-text]"))
    setText(slot, Reflect.get(texts, `${slot.getAttribute("data-text")}`) ?? "");
  const { state = "", reader = "", loop = "", turns = "0", queueLevel = 0, pipeLevel = 0 } = shown;
  Object.assign(node.dataset, { state, reader, loop });
  for (const flag of /** @type {const} */ (["isLost", "isWriting", "isSending", "isReading"]))
    node.classList.toggle(flag, Boolean(shown[flag]));
  node.style.setProperty("--queue", `${queueLevel}`);
  node.style.setProperty("--pipe", `${pipeLevel}`);
  node.style.setProperty("--wheel", `${DEGREES_PER_TURN * Number(turns.replaceAll(",", ""))}deg`);
}

function draw() {
  const isAtEnd = time >= scene.seconds;
  const { reader = "stall" } = scene.phases.findLast((phase) => phase.time <= time) ?? {};
  const caption = isAtEnd ? CAPTIONS.after : PHASES[reader].caption;
  setText(byId("caption"), hasStarted ? caption : CAPTIONS.before);
  setText(byId("play"), playing !== undefined ? "Pause" : isAtEnd ? "Replay" : "Play");
  setText(byId("clock"), `${time.toFixed(1)} s`);
  setText(byId("why"), (isAtEnd && scene.why) || "");
  byId("why").hidden = !(isAtEnd && scene.why);
  document.body.classList.toggle("isAtEnd", isAtEnd);
  slider.value = `${time}`;
  slider.setAttribute("aria-valuetext", `${time.toFixed(1)} seconds`);
  for (const control of [slider, byId("back"), byId("forward")])
    control.toggleAttribute("disabled", !hasStarted);
  for (const [i, lane] of scene.lanes.entries())
    drawLane(/** @type {HTMLElement} */ (byId("lanes").children[i]), lane);
}

function pause() {
  if (playing !== undefined) cancelAnimationFrame(playing);
  playing = undefined;
}

/** Pauses at the step that is nearest to this time. @param {number} seconds */
function seek(seconds) {
  if (!hasStarted) return;
  pause();
  time = Math.min(Math.max(Number(seconds.toFixed(1)), 0), scene.seconds);
  draw();
}

function playOrPause() {
  if (playing !== undefined) return seek(time);
  // On a phone the lanes are below the code, and would play out of sight.
  if (!hasStarted && byId("lanes").getBoundingClientRect().bottom > innerHeight)
    byId("stage").scrollIntoView();
  hasStarted = true;
  if (time >= scene.seconds) time = 0;
  let last = performance.now();
  function advance() {
    const now = performance.now();
    // A tab that was hidden gets no frames, and must not jump to the answer when it is shown again.
    time = Math.min(time + Math.min((now - last) / 1000, 2 * STEP), scene.seconds);
    last = now;
    playing = time < scene.seconds ? requestAnimationFrame(advance) : undefined;
    draw();
  }
  advance();
}

/** A long line may wrap after an opening bracket, which spares its names. @param {Scene["code"][number]} line */
function lineOfCode({ text, isMarked }) {
  const node = element(isMarked ? "mark" : "span", "");
  for (const piece of `${text}\n`.split(/(?<=\()(?!\))/))
    node.append(piece, ...(piece.endsWith("(") ? [element("wbr", "")] : []));
  return node;
}

/** @param {number} index */
function openScene(index) {
  pause();
  scene = scenes[index] ?? scenes[0];
  picker.selectedIndex = scenes.indexOf(scene);
  time = 0;
  hasStarted = false;
  slider.max = `${scene.seconds}`;
  byId("heading").textContent = scene.round ?? scene.title;
  byId("capacity").textContent = scene.capacity;
  byId("code").classList.toggle("isShort", scene.code.length <= SHORT_CODE);
  byId("question").textContent = scene.question;
  byId("code").replaceChildren(...scene.code.map(lineOfCode));
  byId("phases").replaceChildren(
    ...scene.phases.map(({ time: from, reader }, i) => {
      const node = element("span", PHASES[reader].label);
      node.style.flexGrow = `${100 * ((scene.phases[i + 1]?.time ?? scene.seconds) - from)}`;
      return Object.assign(node, { className: reader });
    }),
  );
  const { content } = /** @type {HTMLTemplateElement} */ (byId("lane"));
  byId("lanes").replaceChildren(...scene.lanes.map(() => content.cloneNode(true)));
  draw();
}

/** @type {Record<string, () => void>} */
const KEYS = {
  " ": playOrPause,
  ArrowLeft: () => seek(time - STEP),
  ArrowRight: () => seek(time + STEP),
  Home: () => seek(0),
  End: () => seek(scene.seconds),
};

document.addEventListener("keydown", (event) => {
  const { key, target, altKey, ctrlKey, metaKey } = event;
  const hasOwnMeaning = target === picker || (key === " " && target instanceof HTMLButtonElement);
  if (!KEYS[key] || hasOwnMeaning || altKey || ctrlKey || metaKey) return;
  event.preventDefault();
  KEYS[key]();
});
byId("play").addEventListener("click", playOrPause);
byId("back").addEventListener("click", () => seek(time - STEP));
byId("forward").addEventListener("click", () => seek(time + STEP));
slider.addEventListener("input", () => seek(slider.valueAsNumber));
picker.addEventListener("change", () => openScene(picker.selectedIndex));
byId("next").addEventListener("click", () => {
  openScene(picker.selectedIndex + 1);
  // Otherwise the space bar would press this button again, instead of playing the new lesson.
  byId("play").focus({ preventScroll: true });
});

for (const round of new Set(scenes.map((one) => one.round))) {
  const group = Object.assign(document.createElement("optgroup"), { label: round ?? "" });
  group.append(
    ...scenes.filter((one) => one.round === round).map(({ title }) => new Option(title)),
  );
  picker.append(group);
}
byId("picker").hidden = scenes.length === 1;
openScene(0);
