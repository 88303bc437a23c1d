// This script is empty on purpose. Its time shows what a runtime costs by itself, beside a whole job.

