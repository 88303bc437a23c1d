export const FORMAT = "yes-ports-results";
/** A change that old files do not fit needs a new version here, and a migration in loadResults. */
export const VERSION = 1;
