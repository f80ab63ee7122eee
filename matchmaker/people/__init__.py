"""Profiles, friendships and deal-breakers."""
