// The entry of yes-ports/stdout. stdout.d.ts describes the exports.
import { outputs } from "./instance.js";

export const { stdout, stderr, onBrokenPipe } = outputs;
