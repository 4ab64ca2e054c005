import Model
import SQLite

/// An item on its way into a listing.
struct Candidate {
    let position: Cursor.Position
    let story: Int?
    /// The feed to show it under, if the listing has a say.
    let feed: Int?
}

/// The rows of a listing, and where they end.
struct Listed {
    var candidates: [Candidate] = []
    var cursor: Cursor

    init(after cursor: Cursor?) { self.cursor = cursor ?? Cursor() }

    /// Adds the candidate unless its story has been listed, and says whether it did.
    @discardableResult
    mutating func admit(_ candidate: Candidate) -> Bool {
        guard cursor.admit(item: candidate.position.id, story: candidate.story) else { return false }
        candidates.append(candidate)
        return true
    }
}

/// A selection's conditions and mutes, as one condition on `items i`.
struct Filter {
    let condition: SQL
    /// Whether the condition gathers matches from the index, and so should be run once and not once a feed.
    let gathers: Bool
}

extension Selection {
    /// How many rows must be found before the wanted ones are all there.
    var depth: Int { limit.map { offset + $0 } ?? .max }
}

extension SQL {
    /// Whether a row comes after `position` in order of falling time, then rising id.
    static func isOlder(than position: Cursor.Position, time: SQL, id: SQL) -> SQL {
        "\(sql: time) <= \(position.time) AND (\(sql: time) < \(position.time) OR \(sql: id) > \(position.id))"
    }
}
