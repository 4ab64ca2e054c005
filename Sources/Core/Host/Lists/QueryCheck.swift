import Library
import Model

extension Tables {
    /// Whether a view of that name could not be taken for a feed.
    func mayNameView(_ name: String) throws -> Bool {
        try !name.isEmpty && !name.contains(":") && feeds.feeds(named: name).isEmpty
    }

    /// The subscriptions with any of `tags`, or all of them if there are none.
    func subscriptions(taggedWithAny tags: [String]) throws -> [Feed] {
        try filters.check(.any(tags.map(Query.tag)))
        return try feeds.subscriptions().filter { tags.isEmpty || tags.contains(where: $0.options.isUnder) }
    }
}
