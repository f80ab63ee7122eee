"""The JSON interface and its keys."""
