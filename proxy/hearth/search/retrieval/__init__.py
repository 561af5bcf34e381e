"""Getting results: which engines are asked and how deep, the hint, and the log of what was sent."""
