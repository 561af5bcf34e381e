"""Words, addresses and sentence vectors."""
