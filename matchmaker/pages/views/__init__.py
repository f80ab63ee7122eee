"""Each view checks access, validates, and calls one action."""
