"""Training the finder and the reader. Needs the `train` extra."""
