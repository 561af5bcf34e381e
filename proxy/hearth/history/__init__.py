"""Searching the user's own pages and past searches."""
