import AggKit
import FoundationEssentials
import Support

/// Gives every item of a document a distinct id, by which the library recognises the items that it has.
enum ItemIdentity {
    /// Fills in missing ids, tells apart items that share one, and drops exact repeats.
    ///
    /// - Parameter keepsLatestVersion: Whether entries with one id and link are versions of one entry, as in Atom.
    static func distinguish(_ items: [Item], keepsLatestVersion: Bool = false) -> [Item] {
        distinctItems(of: items, keepsLatestVersion: keepsLatestVersion).map(\.item)
    }

    /// As ``distinguish(_:keepsLatestVersion:)``, and then settles ambiguous dates and protects plain text.
    ///
    /// Those come last because some ids are hashed from the date and text, which must not depend on other items.
    static func finish(_ items: [Item], keepsLatestVersion: Bool = false, writtenDates: (Int) -> [String]) -> [Item] {
        let distinct = distinctItems(of: items, keepsLatestVersion: keepsLatestVersion)
        var items = distinct.map(\.item)
        items.settleAmbiguousDates { writtenDates(distinct[$0].position) }
        for index in items.indices { items[index].body = items[index].body.map(TaglessText.escapingBrackets) }
        return items
    }

    private static func distinctItems(of all: [Item], keepsLatestVersion: Bool) -> [(position: Int, item: Item)] {
        let positions = positionsWithoutTrackedCopies(in: all)
        var items = positions.map { all[$0] }
        var groups: [String: [Int]] = [:]
        for index in items.indices {
            if items[index].id.isEmpty {
                items[index].id = fallbackID(of: items[index])
                items[index].hasOwnID = false
            }
            groups[items[index].id, default: []].append(index)
        }
        var dropped: Set<Int> = []
        for group in groups.values where group.count > 1 {
            let byLink = Dictionary(grouping: group) { items[$0].url }
            for var sameLink in byLink.values {
                if keepsLatestVersion, sameLink.allSatisfy({ items[$0].hasOwnID }) {
                    dropped.formUnion(earlierVersions(among: sameLink, in: items))
                }
                var seen: Set<Item> = []
                dropped.formUnion(sameLink.filter { !seen.insert(essence(of: items[$0])).inserted })
                sameLink.removeAll(where: dropped.contains)
                guard byLink.count > 1 || sameLink.count > 1 else { continue }
                // Even the first gets a variant, because which item comes first changes whenever the feed gains one.
                let headings = sameLink.map { items[$0].heading }
                let counts = Dictionary(headings.map { ($0, 1) }, uniquingKeysWith: +)
                for (index, heading) in zip(sameLink, headings) {
                    let detail = counts[heading] == 1 ? nil : items[index].body?.content ?? items[index].enclosure
                    items[index].variant = items[index].variant(tellingApartBy: detail)
                }
            }
        }
        return items.indices.filter { !dropped.contains($0) }.map { (positions[$0], items[$0]) }
    }

    /// The entries that are older than the latest and share its title or its text.
    private static func earlierVersions(among indices: [Int], in items: [Item]) -> [Int] {
        let latest = indices.max { (items[$0].published ?? .distantPast) < (items[$1].published ?? .distantPast) }
        guard let latest else { return [] }
        return indices.filter { index in
            let isAlike = items[index].title == items[latest].title || items[index].body == items[latest].body
            return index != latest && isAlike
        }
    }

    /// Leaves out each item that repeats an earlier one but for the tracking parameters of its link.
    private static func positionsWithoutTrackedCopies(in items: [Item]) -> [Int] {
        let titles = Dictionary(items.map { ($0.title, 1) }, uniquingKeysWith: +)
        guard titles.count < items.count else { return Array(items.indices) }
        var seen: Set<Item> = []
        return items.indices.filter { index in
            let item = items[index]
            guard titles[item.title] != 1, let url = item.url, item.id.isEmpty || item.id == url else { return true }
            var plain = essence(of: item)
            plain.id = ""
            plain.url = url.linkKey.nonBlank ?? url
            return seen.insert(plain).inserted
        }
    }

    /// The item without its categories, since a feed may repeat an item under each category.
    private static func essence(of item: Item) -> Item {
        var essence = item
        essence.categories = []
        return essence
    }

    static func fallbackID(of item: Item) -> String {
        item.url ?? item.enclosure ?? StableHash(item.title ?? item.body?.content, item.published?.iso8601Text).hex
    }
}
