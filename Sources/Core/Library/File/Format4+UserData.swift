import AggKit
import Compression
import Markup
import SQLite
import Support

extension Schema.Format4 {
    /// Recreates `feeds` with AUTOINCREMENT ids, which cannot be added to an existing table.
    static let feedNumbers = """
        ALTER TABLE feeds RENAME TO feeds_of_format_3;
        CREATE TABLE feeds (
            id INTEGER PRIMARY KEY AUTOINCREMENT,          -- apps know the feed by it, so never reused
            key TEXT NOT NULL UNIQUE, address TEXT NOT NULL, subscribed INTEGER NOT NULL DEFAULT 0,
            enabled INTEGER NOT NULL DEFAULT 1, name TEXT, tags TEXT NOT NULL DEFAULT '',
            full_text INTEGER NOT NULL DEFAULT 0, title TEXT, ranked INTEGER NOT NULL DEFAULT 0, cursor TEXT,
            etag TEXT, last_modified TEXT, downloaded_at INTEGER, fetched_at INTEGER,
            due_at INTEGER NOT NULL DEFAULT 0, retry_at INTEGER, failures INTEGER NOT NULL DEFAULT 0, error TEXT,
            gone INTEGER NOT NULL DEFAULT 0, newest INTEGER, unread INTEGER NOT NULL DEFAULT 0,
            attempted_at INTEGER, lifetime INTEGER, removed_at INTEGER, hidden INTEGER NOT NULL DEFAULT 0,
            pinned INTEGER NOT NULL DEFAULT 0, backlog_through INTEGER NOT NULL DEFAULT 0, server TEXT,
            removal_step INTEGER                           -- the step of undo that last removed it
        );
        INSERT INTO feeds SELECT *, NULL FROM feeds_of_format_3;
        DROP TABLE feeds_of_format_3;
        CREATE INDEX feeds_by_address ON feeds (address);
        """

    static let userData = """
        ALTER TABLE choices ADD COLUMN post TEXT;          -- the fingerprint of a marked post that is not stored
        ALTER TABLE choices ADD COLUMN title TEXT;         -- of a read item that has been pruned

        CREATE TABLE removed_bookmarks (   -- so that saving again brings back the words that were saved
            item INTEGER PRIMARY KEY,
            value TEXT NOT NULL,
            removed_at INTEGER NOT NULL
        );
        CREATE TABLE wanted_articles (     -- the bookmarks whose articles have yet to be fetched
            item INTEGER PRIMARY KEY,
            due_at INTEGER NOT NULL,
            attempts INTEGER NOT NULL DEFAULT 0,
            imported INTEGER NOT NULL DEFAULT 0   -- whether it waits in the slow queue
        );
        CREATE INDEX wanted_articles_by_due_time ON wanted_articles (imported, due_at);
        CREATE TABLE refresh_spans (       -- the stretches of time in which there was a refresh at least daily
            started_at INTEGER NOT NULL,
            ended_at INTEGER NOT NULL
        );
        CREATE INDEX refresh_spans_by_end ON refresh_spans (ended_at);

        INSERT INTO wanted_articles (item, due_at)
        SELECT id, 0 FROM items WHERE saved_at IS NOT NULL AND url IS NOT NULL AND url IS NOT discussion_url
            AND id NOT IN (SELECT item FROM articles) AND key NOT IN private_keys
            AND key NOT IN (SELECT key FROM choices WHERE kind = 'saved' AND origin = 'server');

        -- Format 1 kept only the enclosure.
        UPDATE items SET attachments = enclosure WHERE attachments IS NULL AND enclosure IS NOT NULL;

        INSERT OR IGNORE INTO choices (kind, key, value, stamp, origin)
        SELECT 'watch', i.key,
            json_object(
                'feed', json_object('key', i.source || ':item', 'title', coalesce(f.title, i.source)),
                'item', json_object('id', i.guid, 'title', i.title, 'url', i.url, 'discussion_url', i.discussion_url,
                    'author', i.author, 'published', i.published)),
            min(w.active_at, w.checked_at) * 1000, 'user'
        FROM watches w JOIN (SELECT *, substr(key, 1, instr(key, ':') - 1) AS source FROM items) i ON i.id = w.item
            LEFT JOIN feeds f ON f.key = i.source || ':item';
        """

    static let userDataRewrites: [Migration.Rewrite] = [
        { try completeBookmarks(in: $0) }, { try reindexSavedItems(in: $0) }, reindexUnspacedScripts,
        { try indexShownComments(in: $0) }, { try revealImportedCommands(in: $0) },
    ]

    /// Gives bookmarks the texts that were too long for them, and the articles that were kept after they were made.
    private static func completeBookmarks(in database: DatabaseConnection) throws {
        let saved = try database.all(
            """
            SELECT c.id, i.id AS item FROM items i JOIN choices c ON c.key = i.key AND c.kind = 'saved'
            WHERE i.saved_at IS NOT NULL AND json_valid(c.value)
            """
        ) { (choice: $0.integer("id"), item: $0.integer("item")) }
        for (choice, item) in saved {
            let text = try database.first(
                "SELECT t.* FROM items i JOIN texts t ON t.id = i.text WHERE i.id = \(item)"
            ) { row in
                let content = row.bytes("compressed").flatMap(Zstandard.decompress) ?? row.optionalText("content")
                return (format: row.text("format"), content: content)
            }
            let article = try database.text("SELECT content FROM articles WHERE item = \(item)")
            let parts = [("$.item.body", text?.format, text?.content), ("$.article", "html", article)]
            for case (let path, let format, let content?) in parts {
                try database.run(
                    """
                    UPDATE choices SET value = json_set(value,
                        \(path), json_object('content', \(content), 'format', \(format)))
                    WHERE id = \(choice) AND json_extract(value, \(path)) IS NULL
                    """)
            }
        }
        // Rows that change in place are not seen as unsent, so the next sync writes this device's files afresh.
        try database.run("DELETE FROM notes WHERE key = 'sync.written'")
    }

    /// Gives saved items' texts new ids, so that the index takes in the words that their bookmarks hold.
    private static func reindexSavedItems(in database: DatabaseConnection) throws {
        for text in try database.integers("SELECT text FROM items WHERE saved_at IS NOT NULL") {
            let copies = try database.run(
                """
                INSERT INTO texts (format, content, compressed)
                SELECT format, content, compressed FROM texts WHERE id = \(text)
                """)
            guard copies > 0 else { continue }
            try database.run("UPDATE items SET text = \(database.lastInsertedID) WHERE text = \(text)")
            try database.run("DELETE FROM texts WHERE id = \(text)")
        }
    }

    /// Indexes the comments that the step to format 3 left waiting.
    private static func indexShownComments(in database: DatabaseConnection) throws {
        for id in try database.integers("SELECT rowid FROM comments WHERE words = 0") {
            let body = try database.first("SELECT format, content FROM comments WHERE rowid = \(id)") {
                Body($0.text("content"), format: Body.Format(rawValue: $0.text("format")) ?? .text)
            }
            let words = SearchText.prepare(body.map(PlainText.bytes(of:)) ?? [])
            try database.run("INSERT INTO comment_search (body) VALUES (\(words))")
            try database.run("UPDATE comments SET words = \(database.lastInsertedID) WHERE rowid = \(id)")
        }
    }

    /// Takes shell syntax out of the part of a switched-off command that is never shown.
    ///
    /// 1.0 imported a command with any text in the place of credentials, so enabling it could run more than it showed.
    private static func revealImportedCommands(in database: DatabaseConnection) throws {
        func syntaxCount(in text: String) -> Int { text.utf8.count { "$`;|&<>()'\"\\".utf8.contains($0) } }
        let commands = try database.all(
            """
            SELECT id, address FROM feeds
            WHERE NOT enabled AND (ltrim(address) LIKE 'exec%:%' OR ltrim(address) LIKE 'filter%:%')
            """
        ) { (id: $0.integer("id"), address: $0.text("address")) }
        for command in commands {
            let shown = command.address.withoutCredentials
            guard syntaxCount(in: command.address) > syntaxCount(in: shown) else { continue }
            try database.run("UPDATE feeds SET address = \(shown) WHERE id = \(command.id)")
        }
    }
}
