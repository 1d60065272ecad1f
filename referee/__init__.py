"""A camera referee and scorer for Racing Demon."""
