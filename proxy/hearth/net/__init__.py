"""The only place that opens outside connections."""
