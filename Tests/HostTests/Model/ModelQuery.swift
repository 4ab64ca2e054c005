import Model

/// The part of the query language that the model knows.
indirect enum ModelQuery: Sendable, Hashable, CustomStringConvertible {
    case word(String)
    case feed(String)
    case tag(String)
    case read, unread, saved
    case without(String)
    case both(ModelQuery, ModelQuery)

    var description: String {
        switch self {
        case .word(let word): word
        case .feed(let feed): "feed:" + feed
        case .tag(let tag): "tag:" + tag
        case .read: "is:read"
        case .unread: "is:unread"
        case .saved: "is:saved"
        case .without(let word): "-" + word
        case .both(let first, let second): "\(first) \(second)"
        }
    }

    func matches(_ item: ModelItem, in home: ModelHome) -> Bool {
        switch self {
        case .word(let word): home.titles(of: item).contains(word)
        case .feed(let feed): item.feed == feed
        case .tag(let tag): home.choices.subscription(item.feed)?.tags.contains(tag) == true
        case .read: home.isRead(item)
        case .unread: !home.isRead(item)
        case .saved: home.isSaved(item)
        case .without(let word): !home.titles(of: item).contains(word)
        case .both(let first, let second): first.matches(item, in: home) && second.matches(item, in: home)
        }
    }
}

/// A list that the user can look at.
enum ModelPlace {
    case timeline, saved, inbox, history
    case feed(String)
    case tag(String)
    case view(String)
    case found(ModelQuery)

    var place: Place {
        switch self {
        case .timeline: .timeline
        case .saved: .saved
        case .inbox: .inbox
        case .history: .history
        case .feed(let feed): .feed(FeedKey(feed))
        case .tag(let tag): .tag(tag)
        case .view(let name): .view(name)
        case .found(let query): .found(query.description)
        }
    }
}
