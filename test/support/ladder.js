/** The reasons that the ladder gives for stopping a lesson that only queues its output. */
export const QUEUEING_ENDS = {
  memory: "ate memory up to the 320 MiB cap",
  silence: "stalled, and only queued its output from then on",
};
