// Cure: this project's library avoids the faults of lessons 14 to 17 on every runtime.
// In your own program, import it from "yes-ports/stdout".
import { stdout } from "../shared/stdout/index.js";

for (let n = 1; n <= 1_000_000; n++) stdout.line(n);
process.exit(0);
