"""Web search that knows you, without the search engine knowing you."""
