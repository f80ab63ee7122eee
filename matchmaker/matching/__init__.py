"""Eligibility, the match list and its reasons, served from a snapshot and its overlay."""
