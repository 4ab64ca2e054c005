import AggKit
import FoundationEssentials
import Model

/// How the episodes at a podcast's new address compare with those at its old one.
struct ShowComparison {
    /// Dates may shift by this many seconds when another host takes a show over.
    private static let dateTolerance: Double = 86_400
    /// How many of the latest episodes the new address must have. Hosts differ in how far back they list.
    private static let recentCount = 10

    let old: Page
    let new: Page

    /// Whether they share their title or an episode. Any show may have a "Trailer", so its id or date must agree too.
    var areSame: Bool {
        guard !new.items.isEmpty else { return false }
        if old.items.isEmpty || (new.title != nil && new.title == old.title) { return true }
        let byTitle = Dictionary(old.items.map { ($0.title, $0) }) { first, _ in first }
        return new.items.contains { item in
            guard let namesake = byTitle[item.title] else { return false }
            return namesake.id == item.id || (item.title != nil && Self.haveNearDates(item, namesake))
        }
    }

    /// Whether the new address is behind, or lacks a recent episode with a file.
    var losesEpisode: Bool {
        let expected = expectedItems
        if let latest = expected.first?.published, let newLatest = new.items.compactMap(\.published).max(),
            newLatest < latest - Self.dateTolerance
        {
            return true
        }
        let recent = expected.filter { $0.episode != nil }.prefix(Self.recentCount)
        return !Self.items(Array(recent), missingFrom: new).isEmpty
    }

    /// Whether only the titles differ, as between a show's feeds for Opus and for MP3.
    var mayBeEditions: Bool { new.title != old.title && Self.items(new.items, missingFrom: old).isEmpty }

    /// The old items, the latest first. A last "We have moved" is left out if the show has gone on at the new address.
    private var expectedItems: [Item] {
        let items = old.items.sorted { ($0.published ?? .distantPast) > ($1.published ?? .distantPast) }
        let earlier = Array(items.dropFirst())
        let earlierDate = earlier.first?.published ?? .distantPast
        let hasGoneOn = Self.items(new.items, missingFrom: old).contains {
            ($0.published ?? .distantPast) > earlierDate
        }
        return hasGoneOn ? earlier : items
    }

    private static func items(_ items: [Item], missingFrom page: Page) -> [Item] {
        func names(of item: Item) -> [String] { [item.id, item.title, item.enclosure].compactMap(\.self) }
        let known = Set(page.items.flatMap(names))
        return items.filter { known.isDisjoint(with: names(of: $0)) }
    }

    private static func haveNearDates(_ first: Item, _ second: Item) -> Bool {
        guard let date = first.published, let other = second.published else { return false }
        return abs(date.timeIntervalSince(other)) <= dateTolerance
    }
}
