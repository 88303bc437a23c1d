// The entry of yes-ports/register/finish. When a reader leaves, the program runs on without it.
import "../register.js";
import { onBrokenPipe, stdout } from "../index.js";
import { UNBATCHED } from "../outputs.js";

// A handler that returns makes the library drop later output. The program's own handler is kept.
if (!Reflect.get(stdout, UNBATCHED).hasHandler()) onBrokenPipe(() => {});
