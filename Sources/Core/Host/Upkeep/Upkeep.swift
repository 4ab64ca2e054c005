import AggKit
import FoundationEssentials
import Library
import Model
import Platform
import Support

/// Keeps the library and the caches in order.
package struct Upkeep: Sendable {
    /// What a new library took over from a damaged one.
    package struct Repair: Sendable {
        /// Where the damaged file is kept.
        package let damagedFile: Path
        package let subscriptions: Int
        package let bookmarks: Int
        /// Whether a command or a file had been agreed to is not among the choices, so none is until asked again.
        package let switchedOff: [FeedKey]
        package let hasSwitchedOffRules: Bool
        /// Whether no choice at all was found, so that the library is as a new one.
        package let foundNothing: Bool
        /// The copies that migrations have left.
        package let backups: [Path]
    }

    private static let pruningInterval: Double = 3600
    /// A backlog up to this size is indexed too quickly to notice. A larger one waits for the first search.
    private static let smallBacklog = 300

    let library: Library
    let indexer: Indexer
    let settings: SettingsStore
    let home: Home
    let pictureCache: PictureCache

    package func cacheUsage() async throws -> CacheUsage {
        var usage = try await library.read { try $0.retention.cacheUsage() }
        let pictures = pictureCache.entries
        usage.pictures = pictures.count
        usage.bytes += (home.responses.children + pictures).reduce(0) { $0 + ($1.status?.size ?? 0) }
        return usage
    }

    /// Removes kept threads, articles, pictures and responses. Items, marks and what belongs to bookmarks stay.
    ///
    /// - Returns: Why the library's file could not be made smaller, if it could not.
    @discardableResult
    package func clearCache() async throws -> AggError? {
        // Files first: on a full disk, removing them may be what lets the library be written.
        try home.responses.remove()
        try home.pictures.remove()
        try home.introductions.remove()
        try await library.write { try $0.retention.clearCache() }
        do {
            try await library.compact()
            return nil
        } catch let error as AggError where error.reason == .diskFull {
            return AggError(
                .failed, "The disk has no room for the copy that shrinking the library takes.",
                remedy: "New items will use the space that was cleared.", reason: .diskFull, cause: error)
        }
    }

    /// Checks the library, and replaces a damaged one.
    ///
    /// - Returns: `nil` if there was no damage.
    package func repairLibrary() async throws -> Repair? {
        guard let damagedFile = try await library.repair() else { return nil }
        return try await library.read { snapshot in
            let feeds = try snapshot.feeds.subscriptions()
            return Repair(
                damagedFile: damagedFile, subscriptions: feeds.count,
                bookmarks: try snapshot.choices.standing(.saved).count,
                switchedOff: feeds.filter { !$0.isEnabled }.map(\.key),
                hasSwitchedOffRules: try snapshot.rules.statuses().contains { !$0.isEnabled },
                foundNothing: try snapshot.choices.count(from: .salvaged) == 0, backups: library.backups)
        }
    }

    /// Checks the compressed texts, and replaces those that cannot be read.
    ///
    /// - Returns: How many there were.
    package func replaceDamagedTexts() async throws -> Int {
        let damaged = try await library.read { try $0.damagedTexts.find() }
        if !damaged.isEmpty { try await library.write { try $0.damagedTexts.replace(damaged) } }
        return damaged.count
    }

    /// Prunes, mends what a wrong clock did, and indexes a small backlog.
    func afterRefresh() async throws {
        try await pruneIfDue()
        if try await library.read({ try $0.itemTimes.needSettling() }) {
            try await library.write { try $0.itemTimes.settle() }
        }
        let backlog = try await library.read { try $0.index.backlog() }
        if (1...Self.smallBacklog).contains(backlog) { try await indexer.updateUnlessLocked() }
    }

    /// Once an hour, or as often as a shorter retention asks, and at once when its settings change.
    private func pruneIfDue() async throws {
        let settings = settings.current
        // The line that could not be read may be the one that says to keep everything.
        guard settings.problems.isEmpty else { return }
        let retention = settings[.retention]
        let keepsImports = settings[.keepImported]
        let interval = max(min(retention ?? .infinity, Self.pruningInterval), 1)
        let duePeriod = try await library.read { snapshot -> String? in
            let period = "\(Int(retention ?? -1)) \(keepsImports) \(snapshot.now.unixTime / Int(interval))"
            return try snapshot.notes.text(.lastPruning) == period ? nil : period
        }
        guard let duePeriod else { return }
        try await library.write { transaction in
            if let retention {
                try transaction.retention.prune(before: transaction.now - retention, keepsImports: keepsImports)
            }
            try transaction.notes.set(.lastPruning, to: duePeriod)
        }
        do {
            try await library.releaseFreeSpace()
        } catch let error as AggError where error.reason == .diskFull {
            // The disk has no room for the work, and new items will use the space.
        }
        try ResponseCache(folder: home.responses).trim()
        try pictureCache.trim(to: settings.pictureCacheLimit)
    }
}
