-- Devices have a role and a time of last use. Those paired before there were roles keep every right.
ALTER TABLE pairings ADD COLUMN role TEXT NOT NULL DEFAULT 'everything';
ALTER TABLE pairings ADD COLUMN used_at REAL;

-- Without a role, a code gives the usual one for the place where it is used.
ALTER TABLE pairing_codes ADD COLUMN role TEXT;
ALTER TABLE pairing_codes ADD COLUMN made_by TEXT REFERENCES pairings ON DELETE CASCADE;
ALTER TABLE pairing_codes ADD COLUMN joins_maker INTEGER NOT NULL DEFAULT 0;

-- When a rule was set, so that forgetting a time can reach it; 0 when that is not known.
ALTER TABLE site_rules ADD COLUMN at REAL NOT NULL DEFAULT 0;

-- Set when the user keeps an opinion out of their circle.
ALTER TABLE opinions ADD COLUMN withheld INTEGER NOT NULL DEFAULT 0;

-- Sites whose links open on another front end.
CREATE TABLE front_ends (
    site TEXT PRIMARY KEY,
    address TEXT NOT NULL,
    at REAL NOT NULL
) WITHOUT ROWID;

-- What this computer's clock has shown.
CREATE TABLE clock (
    trusted REAL NOT NULL,  -- the latest reading that is believed
    jumped_to REAL          -- the first reading after a jump that is not confirmed yet
);
INSERT INTO clock (trusted) SELECT coalesce(max(added_at), strftime('%s', 'now')) FROM pages;

CREATE INDEX tombstones_by_end ON tombstones (until) WHERE since < until;

-- Sites that the user has filed under a topic, or sealed, as a whole.
CREATE TABLE site_topics (
    site TEXT PRIMARY KEY,
    topic TEXT NOT NULL,
    at REAL NOT NULL
) WITHOUT ROWID;

-- Ranking asks for the searches of the last half hour.
CREATE INDEX queries_by_time ON queries (last_at);

-- Where the classifier would now file a page that stays under its seal until the user decides.
ALTER TABLE filings ADD COLUMN proposed_topic TEXT;  -- '' for unfiled

-- A bookmark's note and tags. They also begin `text`, so that they are searched with it.
ALTER TABLE page_texts ADD COLUMN note TEXT NOT NULL DEFAULT '';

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

-- The page's latest visit or bookmark, so that the newest pages are learned first.
ALTER TABLE pending ADD COLUMN last_at REAL NOT NULL DEFAULT 0;
CREATE INDEX pending_by_time ON pending (last_at);

CREATE INDEX opinions_by_key ON opinions (key);

-- Who timed a visit. Format 1 did not say, but browsers count microseconds, and the extension
-- milliseconds.
ALTER TABLE visits ADD COLUMN source TEXT NOT NULL DEFAULT 'history';
UPDATE visits SET source = 'live'
WHERE rank NOT NULL OR (round(at * 1e6) % 1000 = 0 AND at != round(at));

-- python: twins

-- The version of the language model that filed a query or a page.
ALTER TABLE queries RENAME COLUMN reader TO model;
ALTER TABLE filings RENAME COLUMN reader TO model;
