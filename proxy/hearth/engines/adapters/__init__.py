"""One file for each engine: its description, a request builder and a parser."""
