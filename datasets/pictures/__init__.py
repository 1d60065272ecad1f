"""Training pictures for each model."""
