-- Devices have a role and a time of last use. Those paired before there were roles keep every right.
ALTER TABLE pairings ADD COLUMN role TEXT NOT NULL DEFAULT 'everything';
ALTER TABLE pairings ADD COLUMN used_at REAL;

-- Without a role, a code gives the usual one for the place where it is used.
ALTER TABLE pairing_codes ADD COLUMN role TEXT;
ALTER TABLE pairing_codes ADD COLUMN made_by TEXT REFERENCES pairings ON DELETE CASCADE;
ALTER TABLE pairing_codes ADD COLUMN joins_maker INTEGER NOT NULL DEFAULT 0;
