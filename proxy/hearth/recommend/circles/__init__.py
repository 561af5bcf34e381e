"""Circles: ratings and notes that people hand each other as signed files, with no server."""
