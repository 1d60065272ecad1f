"""Synthetic calls and table talk, to train and measure the listener."""
