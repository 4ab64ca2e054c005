/// Which stored items to list, and in what order.
package struct Selection: Sendable, Hashable {
    package enum Scope: Sendable, Hashable {
        case subscriptions
        /// By feed key.
        case feeds([String])
        /// All that is stored, in a feed or not.
        case everything
        case saved
    }

    package enum Order: String, Sendable, CaseIterable {
        case mix, new, top
    }

    package var scope: Scope
    /// `nil` is the scope's own: newest bookmark first, newest first for everything, and otherwise `mix`.
    package var order: Order?
    /// All must hold.
    package var conditions: [Query] = []
    package var appliesMutes: Bool
    /// Whether stories that have left a ranked feed follow its current ranking.
    package var includesDropped = false
    package var offset = 0
    /// `nil` lists all.
    package var limit: Int?

    package init(_ scope: Scope, limit: Int? = nil) {
        self.scope = scope
        self.limit = limit
        appliesMutes = scope != .saved
    }

    /// How many rows must be found before the wanted ones are all there.
    var depth: Int { limit.map { offset + $0 } ?? .max }
}

/// An item on its way into a listing.
struct Candidate {
    let id: Int
    let story: Int?
    let time: Int
    /// The feed to show it under, if the listing has a say.
    var feed: Int?
}

/// Lets through only the first sighting of each item and each story.
struct StoryFilter {
    private var items: Set<Int> = []
    private var stories: Set<Int> = []

    mutating func admits(_ candidate: Candidate) -> Bool {
        items.insert(candidate.id).inserted && candidate.story.map { stories.insert($0).inserted } ?? true
    }
}
