// Picks, from the user's npm settings, those that say how to reach the registry.
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A name that starts with // holds the login for one registry. */
const REACHES_REGISTRY =
  /^((@[^:]+:)?registry|replace-registry-host|\/\/.*|(https-)?proxy|noproxy|ca(\[\])?|cafile|cert|key|strict-ssl|fetch-.*)$/;

function linesOf(file) {
  try {
    return readFileSync(file, "utf8").split(/\r?\n/);
  } catch {
    return [];
  }
}

/** Returns them as the text of an .npmrc. As in npm, variables beat the user's file, and that beats the system's. */
export function registrySettings() {
  const { env } = process;
  const variables = Object.entries(env).flatMap(([variable, value]) => {
    const name = /^npm_config_(.+)/i.exec(variable)?.[1];
    if (!name || !value) return [];
    return [[name.startsWith("//") ? name : name.toLowerCase().replaceAll("_", "-"), value]];
  });
  const { globalconfig, userconfig } = Object.fromEntries(variables);
  return [
    ...linesOf(globalconfig ?? join(process.execPath, "../../etc/npmrc")),
    ...linesOf(userconfig ?? join(env.HOME ?? env.USERPROFILE ?? "", ".npmrc")),
    ...variables.map(([name, value]) => `${name}=${JSON.stringify(value)}`),
  ]
    .filter((line) => REACHES_REGISTRY.test(line.split("=")[0].trim()))
    .map((line) => `${line.replace(/\$\{(\w+)\??\}/g, (_, name) => env[name] ?? "")}\n`)
    .join("");
}
