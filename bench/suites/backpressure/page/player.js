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
  backInStall: "Here is the end of the stall again, with what each runtime did.",
};
/** @type {Partial<Shown>} A lane shows this until the viewer presses Play. */
const UNKNOWN = { stateText: "?", queueText: "?", pipeText: "?", readerText: "?" };

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const picker = /** @type {HTMLSelectElement} */ (byId("scenes"));
const slider = /** @type {HTMLInputElement} */ (byId("time"));
/** @type {[Scene, ...Scene[]]} */
const scenes = JSON.parse(byId("recordings").textContent ?? "");

let [scene] = scenes;
/** The link that the address bar held when the scene was opened. */
let link = "";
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
function shownBy({ changes, answer }) {
  if (changes.length === 0 || time >= scene.seconds) return answer;
  const past = changes.filter((change) => change.time <= time).map(({ shown }) => shown);
  return hasStarted ? Object.assign({ stateText: "not started" }, ...past) : UNKNOWN;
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
  const caption = hasStarted ? PHASES[reader].caption : CAPTIONS.before;
  const lastCaption = scene.endsOnStall ? CAPTIONS.backInStall : CAPTIONS.after;
  setText(byId("caption"), isAtEnd ? lastCaption : caption);
  setText(byId("play"), playing !== undefined ? "Pause" : isAtEnd ? "Replay" : "Play");
  setText(byId("clock"), `${time.toFixed(1)} s`);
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

/** @param {Scene["phases"][number]} phase @param {number} i */
function spanOfPhase({ time: from, reader }, i) {
  const node = Object.assign(element("span", PHASES[reader].label), { className: reader });
  node.style.flexGrow = `${100 * ((scene.phases[i + 1]?.time ?? scene.seconds) - from)}`;
  return node;
}

/** A link such as #lesson-19 opens that lesson's first scene. */
const linkedScene = () =>
  scenes.find(({ id }) => `#${id}-`.startsWith(`${location.hash}-`)) ?? scenes[0];

/** @param {Scene} chosen */
function openScene(chosen) {
  pause();
  scene = chosen;
  link = location.hash;
  picker.selectedIndex = scenes.indexOf(scene);
  byId("next").toggleAttribute("disabled", scene === scenes.at(-1));
  time = 0;
  hasStarted = false;
  slider.max = `${scene.seconds}`;
  byId("heading").textContent = scene.round ?? scene.title;
  byId("capacity").textContent = scene.capacity;
  byId("code").classList.toggle("isShort", scene.code.length <= SHORT_CODE);
  byId("question").textContent = scene.question;
  byId("why").textContent = scene.why ?? "";
  byId("code").replaceChildren(...scene.code.map(lineOfCode));
  byId("bars").replaceChildren(...scene.phases.map(spanOfPhase));
  byId("phases").replaceChildren(...scene.phases.map(spanOfPhase));
  const { content } = /** @type {HTMLTemplateElement} */ (byId("lane"));
  byId("lanes").replaceChildren(...scene.lanes.map(() => content.cloneNode(true)));
  draw();
}

/** Puts a scene's link in the address bar, and opens it. @param {Scene} chosen */
function pick(chosen = scene) {
  location.hash = chosen.id;
  openScene(chosen);
}

/** @type {Record<string, () => void>} */
const KEYS = {
  " ": playOrPause,
  ArrowLeft: () => seek(time - STEP),
  ArrowRight: () => seek(time + STEP),
  Home: () => seek(0),
  End: () => seek(scene.seconds),
};

/** @param {Element} node @returns {boolean} True if its middle is on the screen. */
function isInSight(node) {
  const { top, height } = node.getBoundingClientRect();
  return top + height / 2 > 0 && top + height / 2 < innerHeight;
}

const focusedControl = () =>
  /** @type {HTMLElement | null} */ (document.querySelector(":is(button, select, input):focus"));

// A control that has scrolled out of sight gives up the focus, so that the keys scroll the page.
addEventListener("scroll", () => {
  const control = focusedControl();
  if (control && !isInSight(control)) control.blur();
});
document.addEventListener("keydown", (event) => {
  const { key, target, altKey, ctrlKey, metaKey, shiftKey } = event;
  if (!isInSight(byId("lanes")) && !focusedControl()) return;
  const isOurs = key === " " ? target !== byId("next") : hasStarted;
  if (!KEYS[key] || !isOurs || altKey || ctrlKey || metaKey || shiftKey) return;
  event.preventDefault();
  KEYS[key]();
});
byId("play").addEventListener("click", playOrPause);
byId("back").addEventListener("click", () => seek(time - STEP));
byId("forward").addEventListener("click", () => seek(time + STEP));
slider.addEventListener("input", () => seek(slider.valueAsNumber));
picker.addEventListener("change", () => pick(scenes[picker.selectedIndex]));
byId("next").addEventListener("click", () => {
  pick(scenes[picker.selectedIndex + 1]);
  // Otherwise the space bar would press this button again, instead of playing the new lesson.
  byId("play").focus({ preventScroll: true });
});
byId("to-key").addEventListener("click", (event) => {
  // Following this link would replace the scene's link in the address bar.
  event.preventDefault();
  byId("key").scrollIntoView();
});
addEventListener("hashchange", () => link === location.hash || openScene(linkedScene()));

for (const round of new Set(scenes.map((one) => one.round))) {
  const group = Object.assign(element("optgroup", ""), { label: round ?? "" });
  for (const one of scenes) if (one.round === round) group.append(new Option(one.title));
  picker.append(group);
}
byId("picker").hidden = scenes.length === 1;
openScene(linkedScene());
