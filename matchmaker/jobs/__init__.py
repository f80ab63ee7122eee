"""Long work as database rows: queued, claimed once, watched and cancellable."""
