"""From a list of results to the order that suits this reader, with reasons."""
