"""Training the models. Needs the `train` extra."""
