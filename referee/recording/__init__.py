"""Storing a round's video, finding its frames again, and close-ups, photo finishes and clips."""
