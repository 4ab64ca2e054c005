extension Schema {
    static let format1 = """
        CREATE TABLE feeds (
            id INTEGER PRIMARY KEY,
            key TEXT NOT NULL UNIQUE,      -- fixed when the feed is first seen
            address TEXT NOT NULL,         -- where it is now, with any credentials
            subscribed INTEGER NOT NULL DEFAULT 0,
            enabled INTEGER NOT NULL DEFAULT 1,
            name TEXT,
            tags TEXT NOT NULL DEFAULT '', -- one a line
            full_text INTEGER NOT NULL DEFAULT 0,
            title TEXT,
            ranked INTEGER NOT NULL DEFAULT 0,
            cursor TEXT,
            etag TEXT,
            last_modified TEXT,
            downloaded_at INTEGER,         -- the last answer that was not a 304
            fetched_at INTEGER,            -- the last success
            due_at INTEGER NOT NULL DEFAULT 0,
            retry_at INTEGER,
            failures INTEGER NOT NULL DEFAULT 0,
            error TEXT,
            gone INTEGER NOT NULL DEFAULT 0,
            newest INTEGER,                -- the latest time among its entries
            unread INTEGER NOT NULL DEFAULT 0
        );

        CREATE TABLE items (
            id INTEGER PRIMARY KEY AUTOINCREMENT, -- the ref, so never reused
            key TEXT NOT NULL UNIQUE,
            feed INTEGER NOT NULL,         -- where it was first seen
            text INTEGER NOT NULL,
            digest INTEGER,                -- a hash of the body
            time INTEGER NOT NULL,         -- when it was published, or first seen if that was earlier
            link INTEGER,                  -- a hash of the normalised url
            story INTEGER,                 -- shared by the sightings of one story; null if there is only one
            read INTEGER NOT NULL,
            saved_at INTEGER,
            guid TEXT NOT NULL, title TEXT NOT NULL, url TEXT, site TEXT, discussion_url TEXT, author TEXT,
            published INTEGER, score INTEGER, comments INTEGER, enclosure TEXT, image TEXT, upvoted INTEGER,
            provisional INTEGER NOT NULL   -- imported from another reader, so its guid may not be the feed's own
        );
        CREATE INDEX items_by_time ON items (time DESC);
        CREATE INDEX items_by_text ON items (text, time);
        CREATE INDEX items_by_link ON items (link) WHERE link IS NOT NULL;
        CREATE INDEX items_by_story ON items (story) WHERE story IS NOT NULL;
        CREATE INDEX items_by_score ON items (score DESC, time DESC) WHERE score IS NOT NULL;
        CREATE INDEX items_by_saving ON items (saved_at DESC) WHERE saved_at IS NOT NULL;

        CREATE TABLE entries (             -- which feeds carry which items
            feed INTEGER NOT NULL,
            item INTEGER NOT NULL,
            time INTEGER NOT NULL,
            rank INTEGER,                  -- while it is in a ranked feed's current ranking
            left_at INTEGER,               -- when it was found to have left; null while the feed still lists it
            PRIMARY KEY (item, feed)
        ) WITHOUT ROWID;
        CREATE INDEX entries_by_time ON entries (feed, time DESC, item);
        CREATE INDEX entries_by_rank ON entries (feed, rank) WHERE rank IS NOT NULL;

        CREATE TRIGGER count_unread AFTER UPDATE OF read ON items WHEN new.read <> old.read BEGIN
            UPDATE feeds SET unread = unread + old.read - new.read
            WHERE id IN (SELECT feed FROM entries WHERE item = new.id)
                AND (NOT ranked OR (SELECT rank FROM entries WHERE item = new.id AND feed = feeds.id) IS NOT NULL);
        END;

        -- An edit takes a new id here, so the index need only follow the highest id and never delete.
        CREATE TABLE texts (id INTEGER PRIMARY KEY AUTOINCREMENT, format TEXT, content TEXT);
        CREATE VIRTUAL TABLE search USING fts5 (
            title, body, content = '', columnsize = 0, tokenize = "unicode61 remove_diacritics 2 tokenchars '+#'"
        );
        INSERT INTO search (search, rank) VALUES ('hashsize', 16777216), ('automerge', 8), ('pgsz', 16000);

        CREATE TABLE choices (             -- all that the user decided; it outlives content and is what syncs
            kind TEXT NOT NULL,
            key TEXT NOT NULL,
            value TEXT,                    -- null once withdrawn
            stamp INTEGER NOT NULL,        -- milliseconds; the higher wins
            link INTEGER,                  -- of a read item, so that the story stays read once it is pruned
            feed INTEGER,
            UNIQUE (key, kind)
        );
        CREATE INDEX choices_by_kind ON choices (kind);
        CREATE INDEX choices_by_link ON choices (link) WHERE link IS NOT NULL;
        CREATE TABLE undo (id INTEGER PRIMARY KEY, summary TEXT NOT NULL, choices TEXT NOT NULL);

        CREATE TABLE threads (item INTEGER PRIMARY KEY, fetched_at INTEGER, viewer TEXT, notice TEXT, visited INTEGER);
        CREATE TABLE comments (
            item INTEGER NOT NULL, position INTEGER NOT NULL, key TEXT NOT NULL, guid TEXT NOT NULL, parent TEXT,
            depth INTEGER NOT NULL, author TEXT, published INTEGER, format TEXT, content TEXT, state TEXT NOT NULL,
            upvoted INTEGER NOT NULL, collapsed INTEGER NOT NULL, seen INTEGER NOT NULL
        );
        CREATE INDEX comments_by_item ON comments (item, position);
        CREATE INDEX comments_by_key ON comments (key);
        CREATE TABLE articles (item INTEGER PRIMARY KEY, content TEXT NOT NULL);

        CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
        """
}
