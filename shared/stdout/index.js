// The entry of yes-ports/stdout. stdout.d.ts describes the exports.
import { installOutputs } from "./instance.js";

export const { stdout, stderr, onBrokenPipe } = installOutputs();
