"""From one picture to sightings of cards."""
