import AggKit
import Library
import Model
import Support

extension Tables {
    /// Throws a misuse error if the query names a feed or a tag that does not exist.
    func check(_ query: Query) throws {
        for leaf in query.leaves {
            if case .feed(let name) = leaf, try feeds.ids(named: name).isEmpty, try filters.view(named: name) == nil {
                throw AggError(
                    .misuse, "`feed:\(name.redacted)` names no feed in the library.", reason: .unknownFeed)
            }
            if case .tag(let name) = leaf, try feeds.subscriptions(tagged: name).isEmpty {
                throw AggError(.misuse, "No subscription has the tag `\(name)`.", reason: .unknownTag)
            }
        }
    }

    /// Why a stored query no longer works, if it does not.
    func fault(inStored query: String) throws -> AggError? {
        do {
            try check(Query(query))
            return nil
        } catch let error as AggError where error.kind == .misuse {
            return error
        }
    }

    /// Whether a view of that name could not be taken for a feed.
    func mayNameView(_ name: String) throws -> Bool {
        try !name.isEmpty && !name.contains(":") && feeds.feeds(named: name).isEmpty
    }

    /// The subscriptions with any of `tags`, or all of them if there are none.
    func subscriptions(taggedWithAny tags: [String]) throws -> [Feed] {
        try check(.any(tags.map(Query.tag)))
        return try feeds.subscriptions().filter { tags.isEmpty || tags.contains(where: $0.options.isUnder) }
    }
}
