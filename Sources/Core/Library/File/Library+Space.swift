import SQLite

extension Library {
    /// A refresh soon fills less than this again.
    private static let sparePages = 256
    /// As many as keep another writer waiting for about a twentieth of a second.
    private static let pagesPerSlice = 512

    /// Writes the library afresh, as small as it can be.
    package func compact() async throws {
        try await withWriter { connection in
            try connection.rewrite()
            try connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        }
    }

    /// Gives the pages that deletions have emptied back to the file system.
    package func releaseFreeSpace() async throws {
        let freePages = try await read { try $0.database.integer("PRAGMA freelist_count") ?? 0 }
        guard freePages > Self.sparePages else { return }
        for _ in stride(from: 0, to: freePages, by: Self.pagesPerSlice) {
            try await withWriter { try $0.execute("PRAGMA incremental_vacuum(\(Self.pagesPerSlice))") }
            await giveWay()
        }
    }
}

extension Connection {
    /// Writes the file afresh, in the layout whose free pages can be released. It needs room for a copy meanwhile.
    func rewrite() throws {
        try execute("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA temp_store = FILE")
        let outcome = Result { try execute("VACUUM") }
        try execute("PRAGMA temp_store = MEMORY")
        try outcome.get()
    }
}
