// The entry of yes-ports/register/finish. When a reader leaves, the program runs on without it.
import { installOutputs } from "../instance.js";

const outputs = installOutputs();
// A handler that returns makes the library drop later output. The program's own handler is kept.
if (!outputs.hasHandler()) outputs.onBrokenPipe(() => {});
