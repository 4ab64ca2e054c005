/// An item as its publisher gives it. It is only ever in one feed, though another's item may have its link.
struct ModelItem: Equatable, CustomStringConvertible {
    static let words = ["red", "green", "blue"]
    /// The one story of which ``ToySource`` has a thread.
    static let discussed = ModelItem(id: "1", feed: "toy:item", title: "Whole")

    let id: String
    var feed: String
    var title: String
    var link: String?
    /// In a bookmark, the titles that it has had whenever it was saved.
    var savedTitles: Set<String> = []

    /// What the copies of one story have in common.
    var story: String { link ?? id }

    var isOfToy: Bool { feed.hasPrefix("toy:") }

    var description: String { "\(id) (\(title), \(story))" }
}

/// A feed as its publisher serves it now.
struct ModelSite: CustomStringConvertible {
    enum Health {
        case sound, failing, unreachable
        /// The download breaks off inside the last item.
        case cutOff
    }

    static let ranking = "toy:top"
    static let visitedList = "toy:upvoted"
    static let inbox = "toy:inbox"
    static let searchResults = "toy:search"
    static let blogNames = ["a", "b", "c"]

    let name: String
    let feed: String
    var items: [ModelItem] = []
    var health = Health.sound
    /// A site moves once at most, and its old address then answers 301.
    var hasMoved = false

    var isBlog: Bool { feed != Self.ranking }
    var answers: Bool { health == .sound || health == .cutOff }
    var movedName: String { "moved-" + name }
    /// `nil` while it is at its first address.
    var newAddress: String? { hasMoved ? Publishers.address(of: movedName) : nil }

    var description: String { "\(name), \(health)\(hasMoved ? ", moved" : ""): \(items)" }
}
