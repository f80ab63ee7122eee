"""A plan compares one sheet with the database and counts the differences. Only `write` changes anything."""
