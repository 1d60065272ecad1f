"""A game night: joins the other folders, and owns the threads."""
