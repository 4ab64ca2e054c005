extension Schema.Format4 {
    /// Adds a site's verdict on items and comments, and unescapes the addresses of files that came from FreshRSS.
    static let services = """
        ALTER TABLE items ADD COLUMN state TEXT;           -- as in comments; null if the source does not say
        ALTER TABLE comments ADD COLUMN faded INTEGER NOT NULL DEFAULT 0;
        UPDATE items SET enclosure = replace(enclosure, '&amp;', '&'), image = replace(image, '&amp;', '&'),
            attachments = replace(attachments, '&amp;', '&')
        WHERE instr(attachments, '&amp;') AND id IN (SELECT item FROM item_links);
        """
}
