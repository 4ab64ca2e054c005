extension Schema.Format4 {
    /// Adds polls, the user's downvotes and flags, and what the site lets them do in a thread.
    static let takingPart = """
        CREATE TABLE downvotes (key TEXT PRIMARY KEY) WITHOUT ROWID;
        CREATE TABLE flags (key TEXT PRIMARY KEY) WITHOUT ROWID;
        ALTER TABLE threads ADD COLUMN poll TEXT;          -- JSON: the options
        ALTER TABLE threads ADD COLUMN permissions INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE comments ADD COLUMN permissions INTEGER NOT NULL DEFAULT 0;
        """
}
