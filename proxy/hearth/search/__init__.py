"""One search, from query to ranked list. Start reading at `Searcher.search`."""
