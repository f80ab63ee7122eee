"""Introduction rounds: everybody who opted in is paired with somebody new."""
