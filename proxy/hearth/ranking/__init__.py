"""Reorders a list of results for this user, and gives the reasons."""
