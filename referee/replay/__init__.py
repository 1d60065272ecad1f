"""A play's frames, its photo-finish strip, and clips to keep."""
