"""Matchmaker finds, for each member of a community, the people they should meet."""
