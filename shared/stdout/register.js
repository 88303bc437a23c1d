// The entry of yes-ports/register. Making the outputs is what wraps the console and the two streams.
// Only their last step, which hands bytes to the descriptor, goes through the library.
import { installOutputs } from "./instance.js";

installOutputs();
