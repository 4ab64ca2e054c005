import Model
import SQLite

/// An item that may become a row of a listing.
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

extension Selection {
    /// How many rows must be found before the wanted ones are all there.
    var depth: Int { limit.map { offset + $0 } ?? .max }

    /// Whether its feeds are interleaved.
    var isMixed: Bool {
        guard !scope.isPersonal else { return false }
        return order == .mix || (order == nil && scope != .everything)
    }
}

extension SQL {
    /// Whether a row comes after `position` in order of falling time, then rising id.
    static func isOlder(than position: Cursor.Position, time: SQL, id: SQL) -> SQL {
        "\(sql: time) <= \(position.time) AND (\(sql: time) < \(position.time) OR \(sql: id) > \(position.id))"
    }

    /// Whether a row comes after `position` in order of rising time, then falling id.
    static func isNewer(than position: Cursor.Position, time: SQL, id: SQL) -> SQL {
        "\(sql: time) >= \(position.time) AND (\(sql: time) > \(position.time) OR \(sql: id) < \(position.id))"
    }
}
