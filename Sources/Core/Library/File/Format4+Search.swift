import SQLite

extension Schema.Format4 {
    /// Has the indexes made afresh if they hold a script, such as Thai, whose letters were not yet set apart.
    ///
    /// Indexing a large library takes a while, so any other library keeps its index.
    @Sendable static func reindexUnspacedScripts(in database: DatabaseConnection) throws {
        if try holdsUnspacedScript("search", in: database) {
            try database.execute(
                """
                INSERT INTO search (search) VALUES ('delete-all');
                DELETE FROM notes WHERE key = 'indexed';
                DELETE FROM muted_words;
                DELETE FROM muted_texts;
                """)
        }
        if try holdsUnspacedScript("comment_search", in: database) {
            try database.execute("DELETE FROM comment_search; UPDATE comments SET words = 0 WHERE words IS NOT NULL")
        }
    }

    private static func holdsUnspacedScript(_ index: String, in database: DatabaseConnection) throws -> Bool {
        try database.execute("CREATE VIRTUAL TABLE temp.terms USING fts5vocab (main, \(index), row)")
        let isFound = try database.exists(
            """
            SELECT 1 FROM temp.terms WHERE term BETWEEN char(0x0E00) AND char(0x1B80)
            UNION ALL SELECT 1 FROM temp.terms WHERE term BETWEEN char(0xA980) AND char(0xAAE0)
            UNION ALL SELECT 1 FROM temp.terms WHERE term BETWEEN char(0x20000) AND char(0x40000)
            """)
        try database.execute("DROP TABLE temp.terms")
        return isFound
    }
}
