import AggKit
import FoundationEssentials
import Library
import Model

/// Replies to the user's stories and comments, on every source that they are logged in to.
package struct Inbox: Sendable {
    package struct Contents: Sendable {
        /// Unread ones first.
        package let replies: [StoredItem]
        /// What went wrong with some sources, while others answered.
        package let failures: [AggError]
    }

    struct Fetched {
        /// The replies that could not be stored just now.
        let unstored: [StoredItem]
        /// How many unread replies have come since the last look.
        let newCount: Int
    }

    /// Replies that have been read fill the list up to this length. Unread ones are never left out.
    private static let usualLength = 100
    /// How many seconds back a source is asked to look when none of its replies is stored.
    private static let firstLook: Double = 30 * 86_400
    /// How many seconds late a site may show a reply, as when its index has stalled.
    private static let longestDelay: Double = 7 * 86_400

    let library: Library
    let sources: Sources
    let looseItems: LooseItemStore
    let timeline: Timeline

    /// Fetches the replies, unless offline, and lists them. Throws if no source answers.
    ///
    /// - Parameter name: One source, in place of all.
    package func replies(on name: String? = nil) async throws -> Contents {
        let names = if let name { [name] } else { try await sourcesToAsk() }
        var unstored: [StoredItem] = []
        var failures: [AggError] = []
        for name in names where !sources.isOffline {
            do {
                unstored += try await fetch(from: name).unstored
            } catch let error as AggError {
                failures.append(error)
            }
        }
        if failures.count == names.count, let failure = failures.first { throw failure }
        let stored = try await storedReplies(from: names)
        let storedKeys = Set(stored.map(\.key))
        let replies = unstored.filter { !storedKeys.contains($0.key) } + stored
        return Contents(replies: replies.filter { !$0.isRead } + replies.filter(\.isRead), failures: failures)
    }

    private func storedReplies(from names: [String]) async throws -> [StoredItem] {
        var selection = Selection(.feeds(names.map { FeedKey(.inbox, of: $0) }))
        selection.conditions = [.marked(.unread)]
        let unread = try await timeline.page(of: selection).items
        guard unread.count < Self.usualLength else { return unread }
        selection.conditions = [.marked(.read)]
        selection.limit = Self.usualLength - unread.count
        return unread + (try await timeline.page(of: selection).items)
    }

    /// Fetches one source's replies and stores them.
    func fetch(from name: String) async throws -> Fetched {
        let session = try sources.logins.session(on: name)
        let since = try await library.read { try Self.horizon(of: name, in: $0) }
        let replies = try await looseItems.storeOutsideFeed(on: .inbox, of: name) {
            try await sources.using(name, for: .inbox) { (source: any InboxSource, context) in
                try await source.inbox(since: since, in: context)
            }
        }
        let unstored = replies.filter { $0.ref == nil }
        guard unstored.isEmpty else { return Fetched(unstored: unstored, newCount: 0) }
        let newCount = try await Library.unlessLocked {
            try await library.write { transaction in
                try session.requireCurrent()
                return try transaction.inboxes.recordSuccess(of: name)
            }
        }
        return Fetched(unstored: [], newCount: newCount ?? 0)
    }

    /// The logged-in sources with an inbox.
    func loggedInSources() async throws -> [String] {
        var names: [String] = []
        for name in try sources.logins.all().keys.sorted() {
            if await sources.registry.offers(.inbox, source: name) { names.append(name) }
        }
        return names
    }

    /// The logged-in sources or, with none, the usual source, whose error then says how to log in.
    private func sourcesToAsk() async throws -> [String] {
        let names = try await loggedInSources()
        return names.isEmpty ? [try sources.registry.name(nil, orUsualFor: .inbox)] : names
    }

    /// How far back to ask. It moves on only when a fetch has worked, so neither a failure nor an absence leaves a hole.
    private static func horizon(of name: String, in snapshot: Snapshot) throws -> Date {
        let newestReply = try snapshot.feeds.newestTime(in: FeedKey(.inbox, of: name))
        guard let lastSuccess = try snapshot.inboxes.check(of: name).succeededAt else {
            return newestReply ?? snapshot.now - firstLook
        }
        return max(newestReply ?? .distantPast, min(lastSuccess, snapshot.now) - longestDelay)
    }
}
