// This file makes the replay page. It is one file, with its style, its player and its scenes inside.
import { readFileSync } from "node:fs";
import { escapeMarkup } from "../../../base/text.js";
import { dateOf } from "../../../report/frame.js";
import { listed, properName } from "../../../report/names.js";
import { DERIVED, QUEUE_SCALE } from "../lane.js";

/** @import { Results } from "../../../results/schema.js" */
/** @import { Scene } from "./scene.js" */

/** The page may run what is inside it, and may fetch nothing. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/** @param {string} name */
const asset = (name) => readFileSync(new URL(name, import.meta.url), "utf8");

/** The player copies this for each runtime. It puts each value into the element that `data-text` names. */
const LANE = `
<template id="lane">
<section class="lane">
  <h3 data-text="runtime"></h3>
  <div class="part program" role="group" aria-label="Program">
    <b class="state" data-text="stateText"></b>
    <span class="doing" data-text="doing"></span>
    <span class="loop"><i class="wheel"></i><span><span class="wide">event </span>loop <b data-text="loop"></b></span></span>
    <span class="figures"><span>turns: <span data-text="turns"></span></span> <span>mem<span class="wide">ory</span>: <span data-text="memory"></span></span></span>
  </div>
  <i class="arrow writes"></i>
  <div class="part queue" role="group" aria-label="Queue">
    <span class="gauge"><i></i></span>
    <b data-text="queueText"></b>
    <span data-text="queueDetail"></span>
  </div>
  <i class="arrow sends"></i>
  <div class="part pipe" role="group" aria-label="Pipe">
    <span class="gauge"><i></i></span>
    <b data-text="pipeText"></b>
    <span data-text="pipeDetail"></span>
  </div>
  <i class="arrow reads"></i>
  <div class="part reader" role="group" aria-label="Reader">
    <b class="state" data-text="readerText"></b>
    <span class="got">has taken <b data-text="delivered"></b></span>
  </div>
  <p class="note" data-text="note"></p>
</section>
</template>`;

const KEY = `
<section id="key">
<h2>How to read the picture</h2>
<dl>
<div><dt>Runtime</dt><dd>Node, Deno and Bun are runtimes: programs that run JavaScript. Each has a lane, and all
run the same code.</dd></div>
<div><dt>Pipe</dt><dd>The operating system keeps the bytes here until the reader takes them. It is what the shell's
<code>|</code> makes. A full pipe accepts nothing more. A KiB is 1,024 bytes, so 64 KiB is 65,536 bytes. A MiB is 1,024 KiB.</dd></div>
<div><dt>Queue</dt><dd>A runtime may accept bytes that do not fit in the pipe, and keep them in its memory for the
event loop or another thread to send later. Nothing limits this. The gauge is not to the pipe's scale: each brick
doubles the amount.</dd></div>
<div><dt>Reader</dt><dd>This is the program after the <code>|</code>. It may stall, as a pager does until you press a
key. It may also leave, as <code>head</code> does, and then the pipe is broken and every write fails.</dd></div>
<div><dt>Event loop</dt><dd>This part of the runtime runs timers and callbacks. It gets a turn only when the code
returns or awaits. While it is stopped, a server could answer nobody.</dd></div>
<div><dt>Running</dt><dd>The program is at work.</dd></div>
<div><dt>Blocked</dt><dd>The whole program sleeps, usually inside a write, until the pipe has room. Its event loop is
stopped.</dd></div>
<div><dt>Waiting</dt><dd>The program has paused its writing, but its event loop still turns, so it can do other
work.</dd></div>
<div><dt>Ended</dt><dd>The program has exited, and status 0 means that it reported success. What is in the pipe can
still be read, but what was in the queue is lost.</dd></div>
</dl>
<h2>What is measured</h2>
<p>The bytes in the pipe, the bytes that the reader has taken and the memory all come from the operating system. The
turns are counted by a timer inside the program.</p>
<p>${DERIVED} marks what is derived. The queue and the lost bytes are what the program has written, by its own count, less
what went into the pipe. That count covers the usual ways to write, so these amounts can be too low. The words running,
blocked and waiting come from whether the program wrote, used a CPU or turned its event loop.</p>
<p>A program “in slow motion” was run in short bursts, so that you have time to see its queue grow.</p>
</section>`;

/** @param {Results} run @returns {string} A sentence that says what was recorded, where and when. */
function provenance(run) {
  const versions = run.software.map(({ name, version }) => `${properName(name)} ${version}`);
  const cut = run.complete ? "" : " The recording was interrupted.";
  return `These are recordings of ${listed(versions)}, made on ${run.machine.system} on ${dateOf(run).slice(0, 10)}.${cut}`;
}

/**
 * @param {string} title
 * @param {Results} run
 * @param {Scene[]} scenes
 */
export const drawPage = (title, run, scenes) => `<!doctype html>
<html lang="en" style="--bricks: ${QUEUE_SCALE.doublings}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${escapeMarkup(title)}</title>
<style>
${asset("page.css")}${asset("lanes.css")}</style>
<header>
<div>
  <h1>${escapeMarkup(title)}</h1>
  <a id="to-key" href="#key">How to read the picture</a>
</div>
<p>A program's output goes through a small <b>pipe</b> to a <b>reader</b>. When the pipe is full, more output
can only pile up in a <b>queue</b>. Anything that makes the program stop adding to it is called <b>backpressure</b>.
Each lane is a recording of the same program on one JavaScript <b>runtime</b>.</p>
</header>
<noscript><p>This page needs JavaScript to play its recordings.</p></noscript>
<main>
<section id="lesson">
  <h2 id="heading"></h2>
  <div id="picker">
    <select id="scenes" autocomplete="off" aria-label="Lesson"></select>
    <button id="next">Next</button>
  </div>
  <pre id="code" tabindex="0" aria-label="The program's code"></pre>
  <p id="question"></p>
</section>
<section id="stage">
  <div id="controls">
    <button id="play" class="main"></button>
    <button id="back" aria-label="Step back" title="Step back (left arrow key)">‹</button>
    <button id="forward" aria-label="Step forward" title="Step forward (right arrow key)">›</button>
    <div id="track">
      <input id="time" type="range" min="0" step="0.1" autocomplete="off" aria-label="Time">
      <div id="bars" aria-hidden="true"></div>
      <div id="phases"></div>
    </div>
    <span id="clock"></span>
  </div>
  <p id="caption" aria-live="polite"></p>
  <div id="headings" aria-hidden="true">
    <i></i><span><b>Program</b> <small>writes bytes</small></span>
    <i></i><span><b>Queue</b> <small>each brick doubles it</small></span>
    <i></i><span><b>Pipe</b> <small id="capacity"></small></span>
    <i></i><span><b>Reader</b> <small>another program</small></span>
  </div>
  <div id="lanes"></div>
  <p id="small-print">${DERIVED} marks what is derived, and not measured. ${escapeMarkup(provenance(run))} <span id="keys">Space plays and pauses, and the arrow keys step.</span></p>
</section>
<p id="why" hidden></p>
</main>${KEY}${LANE}
<script type="application/json" id="recordings">${JSON.stringify(scenes).replaceAll("<", "\\u003c")}</script>
<script type="module">
${asset("player.js")}</script>
</html>
`;
