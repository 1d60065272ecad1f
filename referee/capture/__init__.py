"""From cameras, streams and files to timestamped frames."""
