"""One search, from query to ranked list. `Searcher.search` tells the whole story."""
