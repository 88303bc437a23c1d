// What a runtime costs by itself: whole jobs are shown beside this script.

