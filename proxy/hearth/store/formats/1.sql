-- Times are Unix seconds.

CREATE TABLE version (
    revision INTEGER NOT NULL,  -- rises with every change that can alter a ranking
    epoch INTEGER NOT NULL      -- rises with every forgetting: all that is held in memory must go
);
INSERT INTO version VALUES (0, 0);

CREATE TABLE preferences (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- What the user did.

CREATE TABLE pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    url TEXT NOT NULL,
    site TEXT NOT NULL,
    title TEXT NOT NULL,
    added_at REAL NOT NULL,
    bookmarked_at REAL,
    chosen_topic TEXT,                                       -- set when the user moves the page
    query_id INTEGER REFERENCES queries ON DELETE CASCADE    -- set on an engine's results page
);
CREATE INDEX pages_by_site ON pages (site);
CREATE INDEX pages_by_query ON pages (query_id) WHERE query_id IS NOT NULL;

CREATE TABLE page_texts (
    page_id INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    text TEXT NOT NULL
);

CREATE TABLE visits (
    page_id INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    at REAL NOT NULL,                                        -- 0 when a file gave no date
    seconds REAL,
    referrer_site TEXT,                                      -- only when it is another site
    query_id INTEGER REFERENCES queries ON DELETE SET NULL,  -- the search that led here
    rank INTEGER,                                            -- for a chosen result: Hearth's rank
    engine_rank INTEGER,
    PRIMARY KEY (page_id, at)
) WITHOUT ROWID;
CREATE INDEX visits_by_time ON visits (at);
CREATE INDEX visits_by_query ON visits (query_id) WHERE query_id IS NOT NULL;
CREATE INDEX visits_with_ranks ON visits (at, rank, engine_rank) WHERE rank + engine_rank NOT NULL;
CREATE INDEX visits_by_referrer ON visits (referrer_site) WHERE referrer_site IS NOT NULL;

CREATE TABLE links (
    page_id INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    site TEXT NOT NULL,
    PRIMARY KEY (page_id, site)
) WITHOUT ROWID;

CREATE TABLE queries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    text TEXT NOT NULL,
    last_at REAL NOT NULL,
    topic TEXT,
    reader TEXT  -- the model that filed it, '' for none; NULL until it is learned
);
CREATE INDEX queries_by_reader ON queries (reader);

-- What was learned from it.

CREATE TABLE pending (
    page_id INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    changes INTEGER NOT NULL DEFAULT 0  -- lets the learner see that the page changed under it
);

CREATE TABLE filings (
    page_id INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    reader TEXT NOT NULL,
    topic TEXT,
    worth REAL NOT NULL,  -- as of last_at; it fades from there
    last_at REAL NOT NULL
);
CREATE INDEX filings_by_topic ON filings (topic);
CREATE INDEX filings_by_revision ON filings (revision);

CREATE TABLE page_vectors (
    page_id INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    vector BLOB NOT NULL
);

CREATE VIRTUAL TABLE page_terms USING fts5 (title, text, tokenize = "ascii tokenchars '+#'");
INSERT INTO page_terms (page_terms, rank) VALUES ('secure-delete', 1);
CREATE TRIGGER page_terms_follow AFTER DELETE ON pages BEGIN
    DELETE FROM page_terms WHERE rowid = old.id;
END;

CREATE VIRTUAL TABLE query_terms USING fts5 (text, tokenize = "ascii tokenchars '+#'");
INSERT INTO query_terms (query_terms, rank) VALUES ('secure-delete', 1);
CREATE TRIGGER query_terms_follow AFTER DELETE ON queries BEGIN
    DELETE FROM query_terms WHERE rowid = old.id;
END;

-- Slow to compute and safe to drop; every forgetting empties it.
CREATE TABLE derived (name TEXT PRIMARY KEY, revision INTEGER NOT NULL, content BLOB NOT NULL);

-- What the user decided.

CREATE TABLE marks (
    topic TEXT PRIMARY KEY,
    sealed INTEGER,
    sensitivity REAL,
    muted INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE site_rules (site TEXT PRIMARY KEY, rule TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE opinions (
    key TEXT NOT NULL,  -- the page's key, or '' for an opinion of the whole site
    site TEXT NOT NULL,
    url TEXT,
    rating INTEGER,
    note TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (site, key)
) WITHOUT ROWID;

CREATE TABLE dismissed_queries (query_id INTEGER PRIMARY KEY REFERENCES queries ON DELETE CASCADE);

CREATE TABLE dismissed_sites (site TEXT PRIMARY KEY, at REAL NOT NULL) WITHOUT ROWID;

CREATE TABLE image_verdicts (
    image TEXT PRIMARY KEY,
    key TEXT NOT NULL,  -- of the page that shows it
    site TEXT NOT NULL,
    title TEXT NOT NULL,
    query_id INTEGER NOT NULL REFERENCES queries ON DELETE CASCADE,
    verdict INTEGER NOT NULL,  -- 1 for a like, -1 for a dislike
    at REAL NOT NULL
);
CREATE INDEX image_verdicts_by_query ON image_verdicts (query_id);

-- A keyed hash of what was forgotten, and the span of time in which it stays so.
CREATE TABLE tombstones (
    hash BLOB NOT NULL,
    since REAL NOT NULL,
    until REAL NOT NULL,
    PRIMARY KEY (hash, since)
) WITHOUT ROWID;

-- What other people published, in the circles that the user follows.

CREATE TABLE circles (
    fingerprint TEXT PRIMARY KEY,  -- of the author's public key
    name TEXT NOT NULL,
    trust REAL NOT NULL,
    url TEXT UNIQUE,               -- set when it is followed by address
    issued_at REAL NOT NULL,
    checked_at REAL NOT NULL,
    problem TEXT                   -- why the latest fetch was refused
) WITHOUT ROWID;

CREATE TABLE circle_opinions (
    fingerprint TEXT NOT NULL REFERENCES circles ON DELETE CASCADE,
    site TEXT NOT NULL,
    url TEXT,  -- NULL for an opinion of the whole site
    rating INTEGER,
    note TEXT NOT NULL
);
CREATE INDEX circle_opinions_by_circle ON circle_opinions (fingerprint);
CREATE INDEX circle_opinions_by_site ON circle_opinions (site);

-- What engines were told.

CREATE TABLE ledger (
    operator TEXT NOT NULL,
    topic TEXT NOT NULL,
    charge REAL NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (operator, topic)
) WITHOUT ROWID;

CREATE TABLE requests (
    at REAL NOT NULL,
    operator TEXT NOT NULL,
    sent TEXT NOT NULL,
    page INTEGER NOT NULL,
    query_key TEXT NOT NULL,
    query_topic TEXT,
    hint_topic TEXT
);
CREATE INDEX requests_by_time ON requests (at);

-- Who may come in.

CREATE TABLE pairings (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    token TEXT NOT NULL,
    cookie TEXT NOT NULL,
    at REAL NOT NULL
) WITHOUT ROWID;

CREATE TABLE pairing_codes (
    code TEXT PRIMARY KEY,
    expires_at REAL NOT NULL,
    tries_left INTEGER NOT NULL
) WITHOUT ROWID;
