/// One of a source's feeds, with the name that people know it by.
public struct NamedFeed: Sendable, Hashable, Codable {
    /// The feed's id without the source's prefix: `show` for `hn:show`.
    public var feed: String
    /// A word or two, without the site's name, such as "Show" or "Comments".
    public var title: String

    public init(_ feed: String, title: String) {
        self.feed = feed
        self.title = title
    }
}
