"""Hearth on this machine: checks, starting at login, and packing the extension."""
