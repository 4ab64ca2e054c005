import AggKit
import Library
import Model
import Support

/// Follows threads for new comments.
package struct Watches: Sendable {
    package struct Watching: Sendable {
        package let story: StoredItem
        /// `nil` if it was watched already.
        package let undo: UndoOffer?
    }

    /// The most threads checked in one refresh, one after another. The rest come first in the next refresh.
    private static let checksPerRefresh = 10

    let library: Library
    let threads: Threads
    let settings: SettingsStore
    let isOffline: Bool

    /// The watched stories, newest first.
    package static var selection: Selection {
        var selection = Selection(.everything)
        selection.search(for: .marked(.watched))
        return selection
    }

    /// Watches the thread in which an item is discussed. It is fetched only if no copy is kept to count from.
    package func watch(_ target: ItemTarget) async throws -> Watching {
        let discussion = try await threads.discussions(of: target)[0]
        let story = try await baseline(of: discussion).story
        return try await library.write { transaction in
            let reversal = try transaction.watches.add(story.key)
            let undo = try transaction.undo.record(reversal, summary: "watching" + UndoStep.oneItem, size: .small)
            return Watching(story: try transaction.items.item(story.key) ?? story, undo: undo)
        }
    }

    /// Stops watching every thread of an item's story. It makes no request.
    ///
    /// - Returns: The step that undoes it, or `nil` if none was watched.
    package func unwatch(_ target: ItemTarget) async throws -> UndoOffer? {
        var keys = [target.key]
        for discussion in try await threads.knownDiscussions(of: target) {
            keys.append(try await threads.keptThread(discussion)?.story.key ?? discussion.key)
        }
        return try await library.write { [keys] transaction in
            let reversal = try transaction.watches.remove(keys)
            return try transaction.undo.record(reversal, summary: "unwatching" + UndoStep.oneItem, size: .small)
        }
    }

    /// Checks the threads whose time has come, and adds to the report what is new and what failed.
    func check(isForced: Bool, reportingTo report: inout RefreshReport) async throws {
        guard isForced || settings.current[.refreshInterval] != nil else { return }
        let due = try await library.read { snapshot in
            try snapshot.watches.all().filter { isForced || $0.isDue(at: snapshot.now) }
        }
        var failingSources: Set<String> = []
        for watch in due.prefix(Self.checksPerRefresh) where !failingSources.contains(watch.story.source) {
            guard let story = try await claim(watch) else { continue }
            let title = story.title.shortened(to: 60)
            do {
                let found = try await check(story)
                if found > 0 { report.notices.append("\(title): \(found.counting("new comment")).") }
            } catch let error as AggError {
                if error.kind == .throttled || error.kind == .unreachable { failingSources.insert(watch.story.source) }
                let problem = "The watched thread “\(title)” was not checked. \(error.problem)"
                report.problems.append(AggError(error.kind, problem, remedy: error.remedy))
            }
        }
    }

    /// The thread to count new comments from. An unvisited copy is fetched again, since it may be long out of date.
    private func baseline(of target: ItemTarget) async throws -> StoredThread {
        if let kept = try await threads.keptThread(target), kept.wasVisited || isOffline { return kept }
        return try await threads.fetchAndKeep(target, isBulk: true)
    }

    private func claim(_ watch: Watch) async throws -> StoredItem? {
        try await library.write { try $0.watches.claim(watch) ? $0.items.item(watch.story) : nil }
    }

    private func check(_ story: StoredItem) async throws -> Int {
        // A watch from another device has no thread here to count from yet.
        guard try await threads.keptThread(ItemTarget(story))?.wasVisited == true else {
            _ = try await baseline(of: ItemTarget(story))
            try await library.write { try $0.watches.startCounting(in: story.key) }
            return 0
        }
        let discussion = try await threads.discussion(of: ItemTarget(story), isBulk: true)
        return try await library.write { try $0.watches.record(discussion, of: story.key) }
    }
}
