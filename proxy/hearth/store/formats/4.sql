-- Ranking asks for the searches of the last half hour.
CREATE INDEX queries_by_time ON queries (last_at);
