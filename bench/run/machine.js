import { availableParallelism, cpus, machine, release, type } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import { defaultCapacity } from "./pipe.js";
import { machineTicks } from "./usage.js";

export const describeMachine = () => ({
  system: `${type()} ${release()} ${machine()}`,
  cpu: cpus()[0]?.model.trim() ?? "unknown CPU",
  cores: availableParallelism(),
  pipeBytes: defaultCapacity(),
});

/** Looks at the idle machine for a moment. The function returned looks back over the run. */
export async function watchLoad() {
  const first = machineTicks();
  await delay(300);
  const second = machineTicks();
  return () => {
    const last = machineTicks();
    return {
      before: Math.max(0, (second.busy - first.busy) / (second.all - first.all) || 0),
      stolen: Math.max(0, (last.stolen - second.stolen) / (last.all - second.all) || 0),
    };
  };
}
