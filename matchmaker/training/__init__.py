"""Retraining, model versions and the embedding of changed people."""
