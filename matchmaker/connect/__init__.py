"""Likes, matches, conversations and notices."""
