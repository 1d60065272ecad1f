"""Speed and memory measurements. See docs/speed.md."""
