import Library
import Model
import Syndication

/// Writes out the user's own data, without cookies or credentials.
package struct Exporter: Sendable {
    package struct Export: Sendable {
        package let text: String
        /// The subscriptions that will need their credentials again.
        package let withoutCredentials: [Feed]

        fileprivate init(_ text: String, of subscriptions: [Feed]) {
            self.text = text
            withoutCredentials = subscriptions.filter(\.address.hasCredentials)
        }
    }

    let library: Library
    let settings: SettingsStore
    let defaultFeeds: [FeedKey]

    /// The subscriptions as OPML.
    package func opml() async throws -> Export {
        let feeds = try await library.read { try $0.feeds.subscriptions() }
        let entries = feeds.map { feed in
            OPML.Entry(
                address: feed.address.description, title: feed.options.name ?? feed.state.title, tags: feed.options.tags
            )
        }
        return Export(OPML.write(entries), of: feeds)
    }

    /// Subscriptions, marks, bookmarks, mutes, views and settings as JSON.
    package func backup() async throws -> Export {
        // A library restored for a look around must not join the devices' sync by itself.
        let portable = settings.current.chosen.filter { $0.key != Setting.syncFolder.definition.name }
        return try await library.read { snapshot in
            var choices = try Choice.Kind.allCases.flatMap(snapshot.choices.standing)
            // Without these, restoring would bring back a default feed that was removed.
            let defaults = try defaultFeeds.compactMap { try snapshot.choices.choice(.subscription, $0.description) }
            choices += defaults.filter { $0.value == nil }
            let text = try Archive(choices: choices.map { try $0.withoutCredentials() }, settings: portable).text()
            return Export(text + "\n", of: try snapshot.feeds.subscriptions())
        }
    }
}
