"""Measuring the referee against known truth."""
