extension Schema.Format4 {
    /// Adds where a comment that is listed on its own was written.
    static let replyContext = """
        ALTER TABLE items ADD COLUMN story_title TEXT;
        ALTER TABLE items ADD COLUMN parent_words TEXT;    -- the opening of what it answers, as plain text
        """
}
