import { availableParallelism, cpus, machine, release, type } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import { withChannel } from "../process/channels.js";
import { system } from "../process/system/index.js";

export const describeMachine = async () => ({
  system: `${type()} ${release()} ${machine()}`,
  cpu: cpus()[0]?.model.trim() ?? "unknown CPU",
  cores: availableParallelism(),
  pipeBytes: await withChannel("pipe", async ({ read }) => system.capacityOf(read.fd)),
});

/**
 * Measures how busy the machine is before a run. The returned function gives that figure, and the
 * share of CPU time that the hypervisor has taken since.
 */
export async function watchLoad() {
  const first = system.machineTicks();
  await delay(300);
  const second = system.machineTicks();
  return () => {
    const last = system.machineTicks();
    return {
      before: Math.max(0, (second.busy - first.busy) / (second.all - first.all) || 0),
      stolen: Math.max(0, (last.stolen - second.stolen) / (last.all - second.all) || 0),
    };
  };
}
