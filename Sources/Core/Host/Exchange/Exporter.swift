import Library
import Model
import Support
import Syndication

/// Writes out the user's own data, without cookies, credentials or request headers.
package struct Exporter: Sendable {
    /// The subscriptions whose secrets an export leaves out.
    package struct Omissions: Sendable {
        /// Those that will need their credentials again.
        package let withoutCredentials: [Feed]
        /// Those that will need their request headers again.
        package let withoutHeaders: [Feed]

        fileprivate init(of subscriptions: [Feed], headers: HeaderStore) throws {
            withoutHeaders = try subscriptions.filter { try headers.headers(of: $0) != nil }
            withoutCredentials = subscriptions.filter(\.address.hasCredentials)
        }
    }

    package struct Outline: Sendable {
        package let text: String
        package let omissions: Omissions
    }

    let library: Library
    let settings: SettingsStore
    let headerStore: HeaderStore
    let home: Home
    let defaultFeeds: [FeedKey]
    let caller: Origin

    /// The subscriptions as OPML. Commands and files, which may hold secrets, are only for the person at this machine.
    package func opml() async throws -> Outline {
        let feeds = try await library.read { try $0.feeds.subscriptions() }.filter {
            !$0.key.isOnlyOnServer && (caller == .user || !$0.address.isLocal)
        }
        let entries = feeds.map { feed in
            OPML.Entry(
                address: feed.address.description, title: feed.options.name ?? feed.state.title, tags: feed.options.tags
            )
        }
        return Outline(text: OPML.write(entries), omissions: try Omissions(of: feeds, headers: headerStore))
    }

    /// Writes all that is the user's as JSON, from one consistent view of the library.
    ///
    /// - Parameter output: Is given the text in pieces, and may block.
    package func backup(to output: @escaping @Sendable (String) throws -> Void) async throws -> Omissions {
        // A library restored for a look around must not join the devices' sync by itself.
        let portable = settings.current.chosen
            .filter { $0.key != Setting.syncFolder.definition.name }
            .mapValues(\.withoutCredentials)
        return try await library.read { snapshot in
            try BackupWriter(to: output).write(snapshot, settings: portable, home: home, defaultFeeds: defaultFeeds)
            return try Omissions(of: snapshot.feeds.subscriptions(), headers: headerStore)
        }
    }
}
