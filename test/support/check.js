import { compare } from "./compare.js";

/** Runs `check`. `found` lists all its findings, warnings too, and `last` is its last line. */
export async function check(argv, flags = [], options = {}) {
  const run = await compare(["check", "--json=r.json", ...flags, "--", ...argv], {
    script: 'exec "$@"',
    ...options,
  });
  const experiments =
    run.status === 2 ? [] : (run.json("r.json").cases[0].samples[0]?.experiments ?? []);
  const findings = experiments.flatMap(({ title, findings }) =>
    findings.map((one) => ({ ...one, title })),
  );
  const found = [...new Set(findings.map(({ name }) => name))].sort();
  return { ...run, findings, found, last: run.stdout.trimEnd().split("\n").at(-1) };
}
