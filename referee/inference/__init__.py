"""Observations to landings, and then to plays. Pure: no pixels, models, clock or threads."""
