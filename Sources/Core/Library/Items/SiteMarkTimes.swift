import SQLite

/// When the user last changed each vote and favourite. Unlike choices, those marks carry no stamp of their own.
package struct SiteMarkTimes<Access>: Table {
    let tables: Tables<Access>

    /// Whether the user has changed this mark since making the change that is being stored.
    package func isOvertaken(_ mark: SiteMark) throws -> Bool {
        let stamp = try database.integer(
            "SELECT stamp FROM site_mark_times WHERE key = \(mark.key) AND kind = \(mark.kind.rawValue)")
        return stamp.map(tables.isOvertaken) ?? false
    }
}

extension SiteMarkTimes where Access == ReadWrite {
    func note(_ mark: SiteMark) throws {
        try database.run(
            """
            REPLACE INTO site_mark_times (key, kind, stamp)
            VALUES (\(mark.key), \(mark.kind.rawValue), \(tables.choiceStamp))
            """)
    }
}
