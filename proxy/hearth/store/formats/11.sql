-- The version of the language model that filed a query or a page.
ALTER TABLE queries RENAME COLUMN reader TO model;
ALTER TABLE filings RENAME COLUMN reader TO model;
