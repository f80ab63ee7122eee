"""Matchmaker finds, for each member of a community, the people they should meet."""

__version__ = "0.1.0"
