extension Schema {
    static let format3 = [postsAndFeeds, historyAndThreads, rulesAndDownloads, servers, accounts, listings, logs]
        .joined(separator: "\n")

    private static let postsAndFeeds = """
        ALTER TABLE items ADD COLUMN attachments TEXT;     -- one a line: address, type, bytes and seconds, with tabs
        ALTER TABLE items ADD COLUMN categories TEXT;      -- one a line
        ALTER TABLE items ADD COLUMN base TEXT;            -- for the links in its text, if that is not its url
        ALTER TABLE comments ADD COLUMN base TEXT;

        CREATE TABLE aliases (                             -- the later keys of items whose ids have changed
            key TEXT PRIMARY KEY,
            item INTEGER NOT NULL
        ) WITHOUT ROWID;
        CREATE INDEX aliases_by_item ON aliases (item);

        -- Earlier formats indexed words with their accents.
        INSERT INTO search (search) VALUES ('delete-all');
        DELETE FROM notes WHERE key = 'indexed';

        ALTER TABLE feeds ADD COLUMN hidden INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE feeds ADD COLUMN pinned INTEGER NOT NULL DEFAULT 0;
        -- Apps list these by id. With the text, counting a view reads only the rows that have its words.
        CREATE INDEX unread_items ON items (story, id, text) WHERE NOT read;
        """

    private static let historyAndThreads = """
        ALTER TABLE items ADD COLUMN opened_at INTEGER;    -- milliseconds; when the user last opened it
        CREATE INDEX items_by_opening ON items (opened_at DESC) WHERE opened_at IS NOT NULL;

        CREATE TABLE imports (item INTEGER PRIMARY KEY);   -- the items that another reader had kept
        INSERT INTO imports (item) SELECT id FROM items WHERE provisional;

        ALTER TABLE threads ADD COLUMN unseen INTEGER NOT NULL DEFAULT 0; -- new comments, as of the last look
        ALTER TABLE threads ADD COLUMN counted INTEGER;    -- how many comments the story had at that look
        ALTER TABLE threads ADD COLUMN position TEXT;      -- JSON: where the user left it, and its folds
        UPDATE threads SET counted = (SELECT comments FROM items WHERE id = threads.item),
            unseen = (SELECT count(*) FROM comments WHERE item = threads.item AND NOT seen);

        ALTER TABLE comments ADD COLUMN url TEXT;
        ALTER TABLE comments ADD COLUMN words INTEGER;     -- its row of comment_search: null if unread, 0 if pending
        UPDATE comments SET words = 0 WHERE seen AND item IN (SELECT item FROM threads WHERE visited);
        CREATE INDEX comments_by_words ON comments (words, item) WHERE words IS NOT NULL;
        CREATE VIRTUAL TABLE comment_search USING fts5 (
            body, columnsize = 0, tokenize = "unicode61 remove_diacritics 2 tokenchars '+#'"
        );

        CREATE TABLE watches (
            item INTEGER PRIMARY KEY,
            checked_at INTEGER NOT NULL,                   -- when it was last asked for, whatever came of it
            active_at INTEGER NOT NULL                     -- when it was last found to have grown
        );
        CREATE TABLE announced_comments (                  -- those that have been met and the kept thread lacks
            item INTEGER NOT NULL,
            guid TEXT NOT NULL,
            settled INTEGER NOT NULL DEFAULT 0,            -- whether the thread has been fetched whole since
            seen INTEGER NOT NULL DEFAULT 0,               -- whether it was shown in an earlier copy
            PRIMARY KEY (item, guid)
        ) WITHOUT ROWID;
        """

    private static let rulesAndDownloads = """
        CREATE TABLE downloads (           -- where episodes were put; the files are the user's to move or delete
            file TEXT PRIMARY KEY,
            item TEXT NOT NULL             -- its key, which stays the same if the item is pruned and comes back
        );
        CREATE INDEX downloads_by_item ON downloads (item);

        CREATE TABLE rules (               -- the rules among the choices, as they stand on this device
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL UNIQUE,
            definition TEXT NOT NULL,
            enabled INTEGER NOT NULL,
            after_item INTEGER NOT NULL,   -- the highest item id when it started
            started_at INTEGER NOT NULL,
            error TEXT                     -- its latest failure, until it succeeds and has nothing left to try again
        );
        CREATE TABLE untold_failures (text TEXT NOT NULL);
        CREATE TABLE firings (
            rule INTEGER NOT NULL,
            item TEXT NOT NULL,            -- its key, as in downloads
            due_at INTEGER,                -- null once nothing is left to do
            failures INTEGER NOT NULL DEFAULT 0,
            UNIQUE (rule, item)
        );
        CREATE INDEX firings_by_due_time ON firings (due_at) WHERE due_at IS NOT NULL;

        CREATE TABLE arrivals (item INTEGER PRIMARY KEY, time INTEGER NOT NULL);
        CREATE TRIGGER forget_arrival AFTER DELETE ON items BEGIN
            DELETE FROM arrivals WHERE item = old.id;
        END;
        -- The highest item id after its first fetch, if a rule was on by then.
        ALTER TABLE feeds ADD COLUMN backlog_through INTEGER NOT NULL DEFAULT 0;
        """

    private static let servers = """
        ALTER TABLE feeds ADD COLUMN server TEXT;          -- the connection that its items come through
        CREATE TABLE feed_links (
            connection TEXT NOT NULL,
            feed INTEGER NOT NULL,
            remote TEXT,                   -- its id there; null until the server has been told to subscribe
            was_local INTEGER NOT NULL,
            fetched_here INTEGER NOT NULL,
            ours TEXT NOT NULL,            -- JSON: the title and folders that each side had when they last agreed
            theirs TEXT NOT NULL,
            PRIMARY KEY (feed, connection)
        ) WITHOUT ROWID;
        CREATE TABLE item_links (
            connection TEXT NOT NULL,
            remote TEXT NOT NULL,
            item INTEGER NOT NULL,         -- it may have been pruned
            feed INTEGER NOT NULL,
            read INTEGER NOT NULL,         -- the marks that both sides last agreed on
            starred INTEGER NOT NULL,
            PRIMARY KEY (connection, remote)
        ) WITHOUT ROWID;
        CREATE INDEX item_links_by_item ON item_links (item);
        CREATE INDEX item_links_by_feed ON item_links (feed);
        """

    private static let accounts = """
        ALTER TABLE comments ADD COLUMN score INTEGER;
        -- The items and comments that only some may see. Like the marks on them, it outlives them.
        CREATE TABLE private_keys (key TEXT PRIMARY KEY) WITHOUT ROWID;
        """

    private static let listings = """
        ALTER TABLE texts ADD COLUMN compressed BLOB;      -- the content as a Zstandard frame, in place of `content`

        -- With the text, a search for a common word reads only the rows that match.
        DROP INDEX items_by_time;
        CREATE INDEX items_by_time ON items (time DESC, id, text);

        CREATE TABLE muted_words (
            id INTEGER PRIMARY KEY,
            expression TEXT NOT NULL UNIQUE,
            through INTEGER NOT NULL       -- the highest text id that has been asked about
        );
        CREATE TABLE muted_texts (
            words INTEGER NOT NULL,
            block INTEGER NOT NULL,
            bits BLOB NOT NULL,            -- one for each text id in the block, set if that text matches
            PRIMARY KEY (words, block)
        ) WITHOUT ROWID;
        """

    private static let logs = """
        ALTER TABLE choices RENAME TO unnumbered_choices;
        CREATE TABLE choices (
            id INTEGER PRIMARY KEY AUTOINCREMENT,          -- a change takes a new one, so a sync knows what is unsent
            kind TEXT NOT NULL,
            key TEXT NOT NULL,
            value TEXT,
            stamp INTEGER NOT NULL,
            link INTEGER,
            feed INTEGER,
            origin TEXT,
            UNIQUE (key, kind)
        );
        INSERT INTO choices (kind, key, value, stamp, link, feed, origin)
        SELECT kind, key, value, stamp, link, feed, origin FROM unnumbered_choices ORDER BY rowid;
        DROP TABLE unnumbered_choices;
        CREATE INDEX choices_by_kind ON choices (kind);
        CREATE INDEX choices_by_link ON choices (link) WHERE link IS NOT NULL;
        DELETE FROM notes WHERE key IN ('sync.sent', 'sync.file');
        DROP TRIGGER count_unread;                         -- see ReadFlags

        CREATE TABLE undo_parts (          -- a large step is made, and undone, in several transactions
            id INTEGER PRIMARY KEY,
            step INTEGER NOT NULL,
            reversal TEXT NOT NULL         -- JSON
        );
        CREATE INDEX undo_parts_by_step ON undo_parts (step);
        INSERT INTO undo_parts (step, reversal) SELECT id, '{"choices":' || choices || '}' FROM undo;
        ALTER TABLE undo DROP COLUMN choices;
        """
}
