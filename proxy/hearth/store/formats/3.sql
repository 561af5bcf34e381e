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
