// Builds results from given figures, for tests of what a report says about them.

/** `sampleOf` turns each of the figures into the sample of one round. */
export const caseOf = (label, figures, sampleOf) => ({
  ...{ group: "", runtime: "", condition: "a pipe", command: "", facts: {}, ...label },
  state: "ok",
  reason: "",
  samples: figures.map((figure, round) => ({ round, ...sampleOf(figure) })),
});

export const throughput = (gibPerSecond, { readerBound = false } = {}) => ({
  bytes: gibPerSecond * 2 ** 30,
  seconds: 1,
  writerCpu: 0.5,
  readerCpu: readerBound ? 1 : 0.5,
  readerWaits: 10,
  peakBytes: 2 ** 25,
  pipeBytes: 65_536,
});

/** The first case is the baseline. */
export const runOf = (benchmark, cases) => ({
  benchmark,
  started: "2026-01-01T00:00:00Z",
  complete: true,
  machine: { system: "Linux", cpu: "a CPU", cores: 2, pipeBytes: 65_536 },
  load: { before: 0, stolen: 0 },
  software: [],
  settings: { reader: "pv" },
  notes: [],
  baseline: cases[0].name,
  cases,
});
