import Library
import Model
import Support
import Syndication

/// Writes out the user's own data, without cookies, credentials or request headers.
package struct Exporter: Sendable {
    package struct Export: Sendable {
        package let text: String
        /// The subscriptions that will need their credentials again.
        package let withoutCredentials: [Feed]
        /// Those that will need their request headers again.
        package let withoutHeaders: [Feed]

        fileprivate init(_ text: String, of subscriptions: [Feed], headers: HeaderStore) throws {
            self.text = text
            withoutHeaders = try subscriptions.filter { try headers.headers(of: $0) != nil }
            withoutCredentials = subscriptions.filter(\.address.hasCredentials)
        }
    }

    let library: Library
    let settings: SettingsStore
    let headerStore: HeaderStore
    let defaultFeeds: [FeedKey]
    let caller: Origin

    /// The subscriptions as OPML. Commands and files, which may hold secrets, are only for the person at this machine.
    package func opml() async throws -> Export {
        let feeds = try await library.read { try $0.feeds.subscriptions() }.filter {
            !$0.key.isOnlyOnServer && (caller == .user || !$0.address.isLocal)
        }
        let entries = feeds.map { feed in
            OPML.Entry(
                address: feed.address.description, title: feed.options.name ?? feed.state.title, tags: feed.options.tags
            )
        }
        return try Export(OPML.write(entries), of: feeds, headers: headerStore)
    }

    /// Subscriptions, marks, bookmarks, mutes, views, rules and settings as JSON.
    package func backup() async throws -> Export {
        // A library restored for a look around must not join the devices' sync by itself.
        let portable = settings.current.chosen
            .filter { $0.key != Setting.syncFolder.definition.name }
            .mapValues(\.withoutCredentials)
        return try await library.read { snapshot in
            var choices = try Choice.Kind.allCases.flatMap(snapshot.choices.standing)
            choices.removeAll { $0.kind == .subscription && FeedKey($0.key).isOnlyOnServer }
            // Without these, restoring would bring back a default feed that was removed.
            let defaults = try defaultFeeds.compactMap { try snapshot.choices.choice(.subscription, $0.description) }
            choices += defaults.filter { $0.value == nil }
            let text = try Archive(choices: choices.map { try $0.withoutCredentials() }, settings: portable).text()
            return try Export(text + "\n", of: snapshot.feeds.subscriptions(), headers: headerStore)
        }
    }
}
