extension Schema.Format4 {
    /// Adds where the user left each item's text.
    static let progress = """
        ALTER TABLE items ADD COLUMN progress TEXT;        -- JSON; only while `opened_at` is set
        """
}
