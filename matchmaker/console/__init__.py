"""The organiser's console: the Django admin, with pages of its own."""
