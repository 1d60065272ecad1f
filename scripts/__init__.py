"""Commands for running, testing and training."""
