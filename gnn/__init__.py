"""Graph learning for introductions: arrays in, arrays out."""
