import AggKit
import FoundationEssentials
import Support

/// A feed that the library knows, subscribed or merely visited.
package struct Feed: Sendable, Hashable {
    package enum Status: String, Sendable {
        case new, ok, failing, gone
    }

    package var id = 0
    /// Its id for life. It holds no credentials.
    package var key: String
    /// Where it is fetched from now. Never print it: it may hold credentials.
    package var address: String
    package var isSubscribed = false
    /// Off for an imported command that the user has not yet agreed to run.
    package var isEnabled = true
    package var name: String?
    package var tags: [String] = []
    package var wantsFullText = false
    /// What the feed calls itself.
    package var ownTitle: String?
    package var isRanked = false
    package var cursor: String?
    package var validators: Validators?
    package var downloadedAt: Date?
    package var fetchedAt: Date?
    package var dueAt: Date?
    package var retryAt: Date?
    package var failures = 0
    package var error: String?
    package var isGone = false
    package var unread = 0

    /// A feed that has never been stored.
    package init(address: String) {
        self.address = address
        key = address.withoutCredentials
    }

    package var title: String { name ?? ownTitle ?? key }
    package var status: Status { isGone ? .gone : error != nil ? .failing : fetchedAt == nil ? .new : .ok }

    package func hasTag(_ tag: String) -> Bool { tags.contains { $0.lowercased() == tag.lowercased() } }

    package var subscription: Subscription {
        Subscription(address: address.withoutCredentials, name: name, tags: tags, wantsFullText: wantsFullText)
    }

    static let columns: SQL = """
        id, key, address, subscribed, enabled, name, tags, full_text, title, ranked, cursor, etag, last_modified,
        downloaded_at, fetched_at, due_at, retry_at, failures, error, gone, unread
        """

    init(_ row: inout Row) {
        (id, key, address, isSubscribed, isEnabled) = (row.integer(), row.text(), row.text(), row.flag(), row.flag())
        (name, tags) = (row.optionalText(), row.text().split(separator: "\n").map(String.init))
        (wantsFullText, ownTitle, isRanked, cursor) = (row.flag(), row.optionalText(), row.flag(), row.optionalText())
        validators = Validators(etag: row.optionalText(), lastModified: row.optionalText())
        (downloadedAt, fetchedAt, dueAt, retryAt) = (row.date(), row.date(), row.date(), row.date())
        (failures, error, isGone, unread) = (row.integer(), row.optionalText(), row.flag(), row.integer())
    }
}

/// What the user chose about a feed: the part of it that is exported and synced.
package struct Subscription: Sendable, Hashable, Codable {
    package var address: String
    package var name: String?
    package var tags: [String]
    package var wantsFullText: Bool

    package init(address: String, name: String? = nil, tags: [String] = [], wantsFullText: Bool = false) {
        self.address = address
        self.name = name
        self.tags = tags
        self.wantsFullText = wantsFullText
    }

    private enum CodingKeys: String, CodingKey {
        case address, name, tags
        case wantsFullText = "full_text"
    }
}
