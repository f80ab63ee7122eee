"""Running the product: serving, health, metrics and backups."""
