"""What is kept on disk: the event log, taught decks and house rules."""
