export const FORMAT = "yes-ports-results";
/** This rises when an earlier release could no longer open a new file. upgrade.js makes old files fit. */
export const VERSION = 1;
