import AggKit
import Model

/// Replies to the user's stories and comments, on every source that they are logged in to.
package struct Inbox: Sendable {
    package struct Contents: Sendable {
        /// Unread ones first.
        package let replies: [StoredItem]
        /// What went wrong with some sources, while others answered.
        package let failures: [AggError]
    }

    private static let limit = 100

    let sources: Sources
    let shelving: Shelving
    let timeline: Timeline

    /// Fetches the replies, unless offline, and lists them. Throws if no source answers.
    ///
    /// - Parameter name: One source, in place of all.
    package func replies(on name: String? = nil) async throws -> Contents {
        let names = if let name { [name] } else { try await loggedInSources() }
        var unstored: [StoredItem] = []
        var failures: [AggError] = []
        for name in names where !sources.isOffline {
            do {
                unstored += try await fetch(from: name)
            } catch let error as AggError {
                failures.append(error)
            }
        }
        if failures.count == names.count, let failure = failures.first { throw failure }
        let selection = Selection(.feeds(names.map { FeedKey(.inbox, of: $0) }), limit: Self.limit)
        let stored = try await timeline.page(of: selection).items
        let replies = unstored.filter { reply in !stored.contains { $0.key == reply.key } } + stored
        return Contents(replies: replies.filter { !$0.isRead } + replies.filter(\.isRead), failures: failures)
    }

    /// - Returns: The replies that could not be stored just now.
    private func fetch(from name: String) async throws -> [StoredItem] {
        let replies = try await shelving.shelve(on: .inbox, of: name) {
            try await sources.using(name, for: .inbox) { (source: any InboxSource, context) in
                try await source.inbox(in: context)
            }
        }
        return replies.filter { $0.ref == nil }
    }

    /// With no login anywhere it is the usual source, which then says how to log in.
    private func loggedInSources() async throws -> [String] {
        var names: [String] = []
        for name in try sources.logins.all().keys.sorted() {
            if await sources.registry.offers(.inbox, source: name) { names.append(name) }
        }
        return names.isEmpty ? [try sources.registry.name(nil, orUsualFor: .inbox)] : names
    }
}
