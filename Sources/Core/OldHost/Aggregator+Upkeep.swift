import AggKit
import FoundationEssentials
import OldLibrary
import Platform
import Support

extension Aggregator {
    /// How much is kept that could be fetched again.
    package func cacheUsage() async throws -> (threads: Int, articles: Int, bytes: Int) {
        var usage = try await library.cacheUsage()
        usage.bytes += home.responses.children.reduce(0) { $0 + ($1.status?.size ?? 0) }
        return usage
    }

    /// Removes kept threads, articles and responses. Items, marks and what belongs to bookmarks stay.
    package func clearCache() async throws {
        try await library.clearCache()
        try home.responses.remove()
        try home.introductions.remove()
    }

    /// Checks the library. A damaged one is moved aside, and a new one takes over the choices found in it.
    ///
    /// - Returns: What was done about damage, or `nil` if there was none.
    package func repairLibrary() async throws -> String? {
        do {
            try await library.verify()
            return nil
        } catch let error as AggError where error.kind == .unreadable {
            // Read before closing, which would fold the log into a file that may be beyond using it.
            let choices = try Salvage.choices(in: home.library)
            await closeLibrary()
            let kept = home.library + ".damaged-\(Date.now.unixTime)"
            if (home.library + "-wal").exists { try (home.library + "-wal").move(to: kept + "-wal") }
            try (home.library + "-shm").remove()
            try home.library.move(to: kept)
            let library = try library
            try await library.merge(choices)
            // Whether a command had been allowed to run is not among the choices, so none is until asked again.
            let feeds = try await library.subscriptions()
            let commands = choices.filter { $0.isDeviceBound && !$0.key.hasPrefix("file:") }.map(\.key)
            try await library.adopt([], switchingOff: commands)
            let bookmarks = try await library.standingChoices(.saved).count
            return "It was damaged and is kept as \(kept). Salvaged \(feeds.count.counting("subscription")) and "
                + "\(bookmarks.counting("bookmark")), with marks, mutes and views. Any that were only in the damaged part "
                + "are missing. `agg refresh` brings the items back."
        }
    }
}
