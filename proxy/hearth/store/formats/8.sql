-- A bookmark's note and tags. They also begin `text`, so that they are searched with it.
ALTER TABLE page_texts ADD COLUMN note TEXT NOT NULL DEFAULT '';
