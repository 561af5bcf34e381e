-- Where the classifier would now file a page that stays under its seal until the user decides.
ALTER TABLE filings ADD COLUMN proposed_topic TEXT;  -- '' for unfiled
