import SQLite

extension Library {
    /// A refresh soon fills less than this again.
    private static let sparePages = 256
    /// As many as keep another writer waiting for about a twentieth of a second.
    private static let pagesPerSlice = 512

    /// Writes the library afresh, as small as it can be. It needs room for a copy meanwhile.
    package func compact() async throws {
        try await withWriter { connection in
            try connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
            try connection.execute("PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY")
            try connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        }
    }

    /// Gives the pages that deletions have emptied back to the file system.
    package func releaseFreeSpace() async throws {
        let pages = try await read { snapshot in
            (
                all: try snapshot.database.integer("PRAGMA page_count") ?? 0,
                free: try snapshot.database.integer("PRAGMA freelist_count") ?? 0,
                canBeReleased: try snapshot.database.integer("PRAGMA auto_vacuum") != 0
            )
        }
        guard pages.free > Self.sparePages else { return }
        guard pages.canBeReleased else {
            // A file from format 1 must first be written afresh, which is worth it once a third is empty.
            if pages.free * 3 > pages.all { try await compact() }
            return
        }
        for _ in stride(from: 0, to: pages.free, by: Self.pagesPerSlice) {
            try await withWriter { try $0.execute("PRAGMA incremental_vacuum(\(Self.pagesPerSlice))") }
            await giveWay()
        }
    }
}
