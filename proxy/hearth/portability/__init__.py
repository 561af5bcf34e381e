"""Taking a profile elsewhere: export, backup and restore."""
