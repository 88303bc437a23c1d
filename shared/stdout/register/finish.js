// The entry of yes-ports/register/finish: when a reader leaves, the program runs on without it.
import "../register.js";
import { onBrokenPipe, stdout } from "../index.js";
import { UNBATCHED } from "../outputs.js";

if (!Reflect.get(stdout, UNBATCHED).hasHandler()) onBrokenPipe(() => {});
