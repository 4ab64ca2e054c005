extension Schema {
    static let format2 = """
        ALTER TABLE feeds ADD COLUMN attempted_at INTEGER; -- when the last fetch began, whatever came of it
        ALTER TABLE feeds ADD COLUMN lifetime INTEGER;     -- seconds for which the publisher says a copy is fresh
        ALTER TABLE feeds ADD COLUMN removed_at INTEGER;   -- when it was last unsubscribed
        -- No failure sets a wait of more than a week, which gives the earliest that it can have happened.
        UPDATE feeds SET attempted_at = max(coalesce(fetched_at, 0), due_at - 604800) WHERE error IS NOT NULL;
        UPDATE feeds SET attempted_at = fetched_at WHERE error IS NULL;
        UPDATE feeds SET removed_at = (
            SELECT stamp / 1000 FROM choices WHERE key = feeds.key AND kind = 'subscription' AND value IS NULL);
        -- An import could give an ordinary feed a command or a file for its address.
        UPDATE feeds SET enabled = 0
        WHERE address LIKE 'exec:%' AND key NOT LIKE 'exec:%'
            OR address LIKE 'filter:%' AND key NOT LIKE 'filter:%'
            OR address LIKE 'file:%' AND key NOT LIKE 'file:%';
        CREATE INDEX feeds_by_address ON feeds (address);

        ALTER TABLE items ADD COLUMN first_seen INTEGER;   -- null for an item from format 1
        ALTER TABLE items ADD COLUMN awaited_time INTEGER; -- its proper time, while the clock has yet to reach that
        -- A date that is over a year after the item was first seen shows a clock that was set back.
        UPDATE items SET awaited_time = published WHERE published > time + 31536000;
        CREATE INDEX items_by_awaited_time ON items (awaited_time) WHERE awaited_time IS NOT NULL;

        ALTER TABLE choices ADD COLUMN origin TEXT;        -- where it came from; null for a choice from format 1

        ALTER TABLE undo RENAME TO undo_of_format_1;
        CREATE TABLE undo (
            id INTEGER PRIMARY KEY AUTOINCREMENT,          -- an offer names it, so never reused
            summary TEXT NOT NULL,
            choices TEXT NOT NULL                          -- as they were before the step
        );
        INSERT INTO undo (id, summary, choices) SELECT id, summary, choices FROM undo_of_format_1;
        DROP TABLE undo_of_format_1;

        CREATE TABLE revisions (topic TEXT PRIMARY KEY, number INTEGER NOT NULL) WITHOUT ROWID;
        DELETE FROM notes WHERE key = 'interval';
        """
}
