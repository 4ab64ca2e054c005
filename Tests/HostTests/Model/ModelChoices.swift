import Model

/// A value with the time at which it was chosen, in seconds. `nil` is a choice withdrawn.
struct Chosen<Value> {
    var value: Value?
    var time: Double

    static func later(_ first: Self, _ second: Self) -> Self { first.time >= second.time ? first : second }
}

/// A subscription, each of whose fields is chosen on its own.
struct ModelSubscription {
    enum Field: Hashable {
        case name, fullText, newAddress
        case tag(String)
    }

    static let tagNames = ["x", "y"]
    private static let allFields = [Field.name, .fullText, .newAddress] + tagNames.map(Field.tag)

    private(set) var isSubscribed = false
    private var changedAt = 0.0
    private var fields: [Field: Chosen<String>] = [:]

    var name: String? { fields[.name]?.value }
    var newAddress: String? { fields[.newAddress]?.value }
    var wantsFullText: Bool { fields[.fullText]?.value != nil }
    var tags: [String] { Self.tagNames.filter { fields[.tag($0)]?.value != nil } }

    mutating func subscribe(at time: Double) {
        isSubscribed = true
        changedAt = time
    }

    mutating func remove(at time: Double) {
        isSubscribed = false
        changedAt = time
        for field in Self.allFields { fields[field] = Chosen(value: nil, time: time) }
    }

    mutating func set(_ field: Field, to value: String?, at time: Double) {
        guard fields[field]?.value != value else { return }
        fields[field] = Chosen(value: value, time: time)
        changedAt = time
    }

    mutating func apply(_ edit: FeedEdit, at time: Double) {
        if let name = edit.name { set(.name, to: name.isEmpty ? nil : name, at: time) }
        if let isWanted = edit.wantsFullText { set(.fullText, to: isWanted ? "" : nil, at: time) }
        for tag in edit.addedTags { set(.tag(tag), to: "", at: time) }
        for tag in edit.removedTags { set(.tag(tag), to: nil, at: time) }
    }

    mutating func restore(_ earlier: ModelSubscription, at time: Double) {
        subscribe(at: time)
        for field in Self.allFields { set(field, to: earlier.fields[field]?.value, at: time) }
    }

    mutating func undoRemoval(of earlier: ModelSubscription, at time: Double) {
        self = earlier
        subscribe(at: time)
    }

    /// A move is not the user's choice, so it beats the old address and nothing else.
    mutating func followMove(to address: String) {
        guard newAddress != address else { return }
        let justLater = (fields[.newAddress]?.time ?? 0) + 1
        fields[.newAddress] = Chosen(value: address, time: justLater)
    }

    func merged(with other: ModelSubscription) -> ModelSubscription {
        var later = changedAt >= other.changedAt ? self : other
        guard isSubscribed, other.isSubscribed else { return later }
        later.fields = fields.merging(other.fields, uniquingKeysWith: Chosen.later)
        return later
    }
}

/// All that is synced.
struct ModelChoices {
    var subscriptions: [String: ModelSubscription] = [:]
    var readMarks: [String: Chosen<Bool>] = [:]
    /// Each holds the item as it was when it was saved.
    var bookmarks: [String: Chosen<ModelItem>] = [:]
    var mutes: [ModelQuery: Chosen<Bool>] = [:]
    var views: [String: Chosen<ModelQuery>] = [:]

    var subscribedFeeds: [String] { subscriptions.filter(\.value.isSubscribed).keys.sorted() }
    var usedTags: [String] { Set(subscriptions.values.flatMap(\.tags)).sorted() }
    var viewNames: [String] { views.filter { $0.value.value != nil }.keys.sorted() }

    var mutedQueries: [ModelQuery] {
        mutes.filter { $0.value.value == true }.keys.sorted { $0.description < $1.description }
    }

    func subscription(_ feed: String) -> ModelSubscription? {
        guard let subscription = subscriptions[feed], subscription.isSubscribed else { return nil }
        return subscription
    }

    mutating func merge(_ other: ModelChoices) {
        subscriptions.merge(other.subscriptions) { $0.merged(with: $1) }
        readMarks.merge(other.readMarks, uniquingKeysWith: Chosen.later)
        bookmarks.merge(other.bookmarks, uniquingKeysWith: Self.joined)
        mutes.merge(other.mutes, uniquingKeysWith: Chosen.later)
        views.merge(other.views, uniquingKeysWith: Chosen.later)
    }

    /// The later change, which as a bookmark keeps the words of the earlier one too.
    private static func joined(_ first: Chosen<ModelItem>, _ second: Chosen<ModelItem>) -> Chosen<ModelItem> {
        var later = Chosen.later(first, second)
        for bookmark in [first.value, second.value] { later.value?.savedTitles.formUnion(bookmark?.savedTitles ?? []) }
        return later
    }

    /// Makes all that stands in a backup stand here. What nothing here opposes keeps its time.
    mutating func restore(_ backup: ModelChoices, at time: Double) {
        for (feed, subscription) in backup.subscriptions where subscription.isSubscribed {
            subscriptions[feed]?.restore(subscription, at: time)
            subscriptions[feed] = subscriptions[feed] ?? subscription
        }
        for (id, mark) in backup.readMarks {
            if mark.value == true, readMarks[id]?.value == false { readMarks[id] = Chosen(value: true, time: time) }
            readMarks[id] = readMarks[id] ?? mark
        }
        for (id, bookmark) in backup.bookmarks where bookmark.value != nil {
            let known = bookmarks[id] ?? bookmark
            bookmarks[id] =
                known.value == nil ? Chosen(value: bookmark.value, time: time) : Self.joined(known, bookmark)
        }
        for query in backup.mutedQueries where mutes[query]?.value != true {
            mutes[query] = mutes[query] == nil ? backup.mutes[query] : Chosen(value: true, time: time)
        }
        for (name, view) in backup.views where view.value != nil && views[name]?.value != view.value {
            views[name] = views[name] == nil ? view : Chosen(value: view.value, time: time)
        }
    }
}
