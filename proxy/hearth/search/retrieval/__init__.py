"""Getting results from an engine: the bare query, the hint, and the log of what was sent."""
