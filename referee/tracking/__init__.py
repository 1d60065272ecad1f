"""Frames to a stream of observations."""
