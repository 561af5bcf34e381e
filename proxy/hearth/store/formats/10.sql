-- The page's latest visit or bookmark, so that the newest pages are learned first.
ALTER TABLE pending ADD COLUMN last_at REAL NOT NULL DEFAULT 0;
CREATE INDEX pending_by_time ON pending (last_at);
