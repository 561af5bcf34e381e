CREATE INDEX opinions_by_key ON opinions (key);

-- Who timed a visit. Format 1 did not say, but browsers count microseconds, and the extension
-- milliseconds.
ALTER TABLE visits ADD COLUMN source TEXT NOT NULL DEFAULT 'history';
UPDATE visits SET source = 'live'
WHERE rank NOT NULL OR (round(at * 1e6) % 1000 = 0 AND at != round(at));

-- python: twins
