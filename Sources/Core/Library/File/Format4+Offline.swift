extension Schema.Format4 {
    /// Adds the times of votes, favourites and places in threads. They tell whether a change that was made offline is
    /// still the latest.
    static let offline = """
        CREATE TABLE site_mark_times (
            key TEXT NOT NULL,
            kind TEXT NOT NULL,
            stamp INTEGER NOT NULL,        -- milliseconds
            PRIMARY KEY (key, kind)
        ) WITHOUT ROWID;
        ALTER TABLE threads ADD COLUMN position_stamp INTEGER NOT NULL DEFAULT 0;    -- milliseconds
        """
}
