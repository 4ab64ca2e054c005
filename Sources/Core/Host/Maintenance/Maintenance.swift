import AggKit
import Library
import Model
import Platform
import Support

/// Keeps the library and the caches in order.
package struct Maintenance: Sendable {
    private static let pruningInterval: Double = 3600
    /// A backlog up to this size is indexed too quickly to notice. A larger one waits for the first search.
    private static let smallBacklog = 300

    let library: Library
    let indexer: Indexer
    let settings: SettingsStore
    let home: Home
    let pictureCache: PictureCache
    let feedSecrets: FeedSecretStore
    let savedArticles: SavedArticles
    let eraser: Eraser

    package func cacheUsage() async throws -> CacheUsage {
        var usage = try await library.read { try $0.retention.cacheUsage() }
        let pictures = pictureCache.entries
        usage.pictures = pictures.count
        usage.bytes += (home.responses.children + pictures).reduce(0) { $0 + ($1.status?.size ?? 0) }
        return usage
    }

    /// Removes kept threads, articles, pictures and responses. Items, marks and what belongs to saved items stay.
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

    /// Erases, prunes, mends dates from a wrong clock, indexes a small backlog, and has saved items' articles fetched.
    func afterRefresh() async throws {
        // An erasure that fails stays pending. The end of each command reports it, and it must not stop a refresh.
        try? await eraser.eraseRemovedFeeds()
        try await pruneIfDue()
        if try await library.read({ try $0.itemTimes.needSettling() }) {
            try await library.write { try $0.itemTimes.settle() }
        }
        let backlog = try await library.read { try $0.index.backlog() }
        if (1...Self.smallBacklog).contains(backlog) { try await indexer.updateUnlessLocked() }
        try await savedArticles.handOver()
        try await savedArticles.handOverImported()
    }

    /// Prunes once an hour, or as often as a shorter retention needs, and at once when the retention settings change.
    private func pruneIfDue() async throws {
        let settings = settings.current
        // Prune no items while the settings have errors: the bad line may be the one that says to keep everything.
        let areSettingsSound = settings.problems.isEmpty
        let retention = areSettingsSound ? settings[.retention] : nil
        let unreadRetention = areSettingsSound ? settings[.unreadRetention] : nil
        let keepsImports = settings[.keepImported]
        let interval = max([retention, unreadRetention].compactMap(\.self).reduce(Self.pruningInterval, min), 1)
        let policy = "\(Int(retention ?? -1)) \(Int(unreadRetention ?? -1)) \(keepsImports)"
        let duePeriod = try await library.read { snapshot -> String? in
            let period = "\(policy) \(snapshot.now.unixTime / Int(interval))"
            return try snapshot.notes.text(.lastPruning) == period ? nil : period
        }
        guard let duePeriod else { return }
        try await library.write(isFlushed: false) { transaction in
            let spans = transaction.refreshSpans
            try spans.noteRefresh()
            try transaction.retention.prune(
                before: retention.flatMap(spans.moment), unreadBefore: unreadRetention.flatMap(spans.moment),
                keepsImports: keepsImports)
            try transaction.notes.set(.lastPruning, to: duePeriod)
        }
        // A damaged file of headers is reported by the feeds that need it, and must not stop a refresh.
        try? await feedSecrets.dropUnused(in: library)
        do {
            try await library.releaseFreeSpace()
        } catch let error as AggError where error.reason == .diskFull {
            // The disk has no room for the work, and new items will use the space.
        }
        try library.removeExpiredBackups()
        try ResponseCache(folder: home.responses).trim()
        // The bad line may be a higher limit. The picture cache trims itself anyway when it grows.
        if areSettingsSound { try pictureCache.trim(to: settings.pictureCacheLimit) }
    }
}
