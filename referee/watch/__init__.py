"""From frames over time to landings and take-backs: what, where, when and whose."""
