-- The list that was on the screen when a result was clicked, as ranks and signal values.
CREATE TABLE impressions (
    page_id INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    query_id INTEGER NOT NULL REFERENCES queries ON DELETE CASCADE,
    at REAL NOT NULL,
    view TEXT NOT NULL,  -- the id of the results page, on which each result counts once
    shown BLOB NOT NULL,
    UNIQUE (page_id, view)
);
CREATE INDEX impressions_by_query ON impressions (query_id);
CREATE INDEX impressions_by_time ON impressions (at);

-- Sites among the top results of the user's searches, which Discover may suggest.
CREATE TABLE result_sites (
    query_id INTEGER NOT NULL REFERENCES queries ON DELETE CASCADE,
    site TEXT NOT NULL,
    prominence REAL NOT NULL,
    at REAL NOT NULL,
    UNIQUE (query_id, site)
);
CREATE INDEX result_sites_by_time ON result_sites (at);
