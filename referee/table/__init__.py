"""A running match. Joins the camera, the watcher, the rules and the log, and owns the threads."""
