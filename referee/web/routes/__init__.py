"""The host's routes, a module for each part of the evening."""
