import AggKit
import FoundationEssentials
import Support

/// Gives every item of a document an identity that is its own and that survives the next fetch.
enum ItemIdentity {
    /// Fills in missing ids, tells apart items that share one, and drops exact repeats.
    ///
    /// - Parameter keepsLatestVersion: Whether entries with one id and link are versions of one entry, as in Atom.
    static func distinguish(_ items: [Item], keepsLatestVersion: Bool = false) -> [Item] {
        var items = items
        var groups: [String: [Int]] = [:]
        for index in items.indices {
            if items[index].id.isEmpty { items[index].id = fallbackID(of: items[index]) }
            groups[items[index].id, default: []].append(index)
        }
        guard groups.count < items.count else { return items }
        var dropped: Set<Int> = []
        for group in groups.values where group.count > 1 {
            let byLink = Dictionary(grouping: group) { items[$0].url }
            for var sameLink in byLink.values {
                if keepsLatestVersion {
                    let latest = sameLink.max {
                        (items[$0].published ?? .distantPast) < (items[$1].published ?? .distantPast)
                    }
                    dropped.formUnion(sameLink.filter { $0 != latest })
                }
                var seen: Set<Item> = []
                dropped.formUnion(sameLink.filter { !seen.insert(items[$0]).inserted })
                sameLink.removeAll(where: dropped.contains)
                guard byLink.count > 1 || sameLink.count > 1 else { continue }
                // All get a variant, the first too: which comes first changes whenever the feed gains an item.
                let headings = sameLink.map { heading(of: items[$0]) }
                let counts = Dictionary(headings.map { ($0, 1) }, uniquingKeysWith: +)
                for (index, heading) in zip(sameLink, headings) {
                    let detail = counts[heading] == 1 ? nil : items[index].body?.content ?? items[index].enclosure
                    items[index].variant = String(StableHash(heading, detail).hex.prefix(10))
                }
            }
        }
        return items.indices.filter { !dropped.contains($0) }.map { items[$0] }
    }

    private static func heading(of item: Item) -> String {
        StableHash(item.url, item.title, item.published?.iso8601Text).hex
    }

    private static func fallbackID(of item: Item) -> String {
        item.url ?? item.enclosure ?? StableHash(item.title ?? item.body?.content, item.published?.iso8601Text).hex
    }
}
