"""A fictional community: its generator, and the demo that is made from it."""
