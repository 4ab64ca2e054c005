import SQLite

/// A small fact that the program keeps for itself.
package enum Note: Sendable {
    /// The highest text id in the search index.
    case indexedThrough
    /// How many texts had been discarded when the index was last started afresh.
    case discardedTexts
    case lastPruning
    /// The version of `agg` whose news the user has been told.
    case announcedVersion
    case readerPlace, readerMemory
    /// How far the episodes that were played last have got.
    case playback
    /// The random part of this device's name in the sync folder.
    case syncDevice
    /// What this device's files in the sync folder held when it last wrote them.
    case syncSent
    /// The state of another device's file when it was last merged.
    case syncReceived(file: String)
    /// How the syncs with a connected server have gone.
    case connectionHealth(String)
    /// How the checks for replies on a source have gone.
    case inboxCheck(source: String)
    /// Present once the library has been served to apps. The trigger that fills `pruned_items` looks for it.
    case servesApps
    /// What the last repair may have lost.
    case lostInRepair
    /// The refs that an import has set aside for its items, until it has finished.
    case reservedRefs
    /// The number of the change to the choices that the last erasure counts as.
    case lastErasure
    /// When the choices whose key has that hash were erased.
    case erased(hash: String)

    fileprivate var key: String {
        switch self {
        case .indexedThrough: "indexed"
        case .discardedTexts: "discarded"
        case .lastPruning: "pruned"
        case .lostInRepair: "repair.lost"
        case .reservedRefs: "import.refs"
        case .announcedVersion: "version"
        case .readerPlace: "reader.place"
        case .readerMemory: "reader.memory"
        case .playback: "playback"
        case .syncDevice: "sync.device"
        case .syncSent: "sync.written"
        case .syncReceived(let file): "sync.received." + file
        case .connectionHealth(let name): "connection." + name
        case .inboxCheck(let source): "inbox." + source
        case .servesApps: "apps"
        case .lastErasure: "erasure"
        case .erased(let hash): "erased." + hash
        }
    }
}

package struct NoteTable<Access>: Table {
    let tables: Tables<Access>

    package func text(_ note: Note) throws -> String? {
        try database.text("SELECT value FROM notes WHERE key = \(note.key)")
    }

    func number(_ note: Note) throws -> Int { try text(note).flatMap { Int($0) } ?? 0 }
}

extension NoteTable where Access == ReadWrite {
    package func set(_ note: Note, to value: String) throws {
        try database.run("INSERT OR REPLACE INTO notes (key, value) VALUES (\(note.key), \(value))")
    }

    func remove(_ note: Note) throws { try database.run("DELETE FROM notes WHERE key = \(note.key)") }

    /// Makes the next sync read every other device's file again.
    func forgetReceivedSyncFiles() throws {
        try database.run("DELETE FROM notes WHERE instr(key, \(Note.syncReceived(file: "").key)) = 1")
    }
}
