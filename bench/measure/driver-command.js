import { ENGINES } from "../../shared/repeat/engines.js";
import { RUNTIME_TRAITS, scriptCommand } from "../process/commands.js";

/** @import { Runtime } from "../process/commands.js" */
/** @import { Request } from "./port-driver.js" */

/**
 * Returns a command that runs one of a port's engines through port-driver.js.
 * @param {Runtime} runtime
 * @param {Omit<Request, "port">} request
 */
export const driverCommand = (runtime, request) =>
  scriptCommand(runtime, "bench/measure/port-driver.js", {
    args: [JSON.stringify({ port: RUNTIME_TRAITS[runtime.kind].port, ...request })],
    allow: ENGINES[request.engine].ffi === "never" ? "read" : "all",
  });
