// Cure: this project's library avoids the faults of lessons 14 to 17 on every runtime. A call writes
// at once, except in a batch, where many lines share one write. Import it from "yes-ports/stdout".
import { stdout } from "../shared/stdout/index.js";

stdout.batch(() => {
  for (let n = 1; n <= 1_000_000; n++) stdout.line(n);
});
process.exit(0);
