import { once } from "node:events";
import { Agent, get } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { withTimeout } from "../../process/child.js";
import { startJsonLines } from "./json-lines.js";

const WARM_UPS = 5;
/** A signal, or a request on loopback, is given this many milliseconds to arrive. */
const SETTLE_MS = 10;

/**
 * @param {ReturnType<typeof startJsonLines>} server
 * @param {Agent[]} agents One open connection for each request.
 * @param {number[]} sizes
 */
async function race({ child, receive }, agents, sizes) {
  const { port } = /** @type {{ port: number }} */ (await receive());
  /** @param {string} path @param {Agent | undefined} agent */
  async function ask(path, agent) {
    const [response] = await once(get({ host: "127.0.0.1", port, path, agent }), "response");
    return json(response);
  }
  /** @param {number} i */
  async function request(i) {
    if ((await ask(`/P${i + 1}`, agents[i])) !== sizes[i])
      throw new Error("the server read the wrong length");
    return performance.now();
  }

  for (let i = 0; i < 2 * WARM_UPS; i++) await request(i % 2);
  await ask("/trace", agents[0]);
  // The server is held still while both requests arrive, so that it meets them together.
  child.kill("SIGSTOP");
  const pending = [];
  for (const i of [0, 1]) {
    await delay(SETTLE_MS);
    pending.push(request(i));
  }
  const answers = Promise.all(pending);
  await Promise.race([answers, delay(SETTLE_MS)]);
  const start = performance.now();
  child.kill("SIGCONT");
  const latencyMs = /** @type {[number, number]} */ ((await answers).map((time) => time - start));
  return { order: /** @type {string[]} */ (await ask("/trace", agents[0])), latencyMs };
}

/**
 * Sends two requests at once to a server on loopback.
 * @param {string[]} argv
 * @param {number[]} sizes Of the two files.
 */
export async function sampleRequests(argv, sizes) {
  const server = startJsonLines(argv);
  const agents = sizes.map(() => new Agent({ keepAlive: true }));
  try {
    return await withTimeout(race(server, agents, sizes), 30, "the server did not answer");
  } finally {
    for (const agent of agents) agent.destroy();
    await server.child.stop();
  }
}
