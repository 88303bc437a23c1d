// Recordings that are made up, for the tests of check's judges.
import { outputOf } from "./recordings.js";

/** A short, quiet run that printed `text`. */
export function recording(text, { stderr = "", ...more } = {}) {
  const output = outputOf(text);
  return {
    output,
    errors: outputOf(stderr),
    history: [
      { time: 0.1, delivered: output.bytes, aside: stderr.length, memory: 1e7, running: false },
    ],
    end: { status: 0, signal: null, time: 0.2 },
    stalls: [],
    peakBytes: 1e7,
    ...more,
  };
}

export const lines = (count, make) =>
  Array.from({ length: count }, (_, i) => `${make(i)}\n`).join("");

/** The names of a verdict's findings, as one string. */
export const names = ({ findings }) => findings.map(({ name }) => name).join();

/** Eight seconds of a stalled command that never sleeps, and gets this share of a core. */
export const spinning = (text, share, memoryAt = () => 1e7) =>
  recording(text, {
    history: Array.from({ length: 161 }, (_, i) => ({
      time: i / 20,
      delivered: 1,
      memory: memoryAt(i / 20),
      running: true,
      cpu: (share * i) / 20,
    })),
    stalls: [{ from: 0, to: 8 }],
    end: { status: 0, signal: null, time: 8.1 },
  });

/** A run into a file that needed this many seconds of CPU. */
export const costing = (text, cpu) =>
  recording(text, { history: [{ time: 0.1, delivered: 2, memory: 1e7, running: true, cpu }] });
