-- Sites that the user has filed under a topic, or sealed, as a whole.
CREATE TABLE site_topics (
    site TEXT PRIMARY KEY,
    topic TEXT NOT NULL,
    at REAL NOT NULL
) WITHOUT ROWID;
