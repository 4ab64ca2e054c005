import AggKit
import Model
import SQLite
import Support

/// The terms of a query that SQL cannot answer alone.
extension TextPredicate {
    static let matchesPattern = TextPredicate(name: "matches_pattern") { try TextPattern($0).matches }

    /// Whether a link's path begins with the whole segments of an address, and has all of its parameters.
    static let isUnder = TextPredicate(name: "is_under") { argument in
        let wanted = WebAddress(argument)
        let segments = wanted?.foldedSegments ?? []
        let parameters = wanted?.parameters ?? []
        return { link in
            guard let address = WebAddress(link), address.foldedSegments.starts(with: segments) else { return false }
            return parameters.isSubset(of: address.parameters)
        }
    }

    /// Whether a link holds some text, however either is escaped.
    static let linkHolds = TextPredicate(name: "link_holds") { argument in
        let part = argument.percentDecoded.lowercased()
        return { $0.percentDecoded.lowercased().contains(part) }
    }

    /// Whether an item's stored categories include one, whatever its case and accents, and with or without a `#`.
    static let listsCategory = TextPredicate(name: "lists_category") { argument in
        let wanted = argument.folded.drop { $0 == "#" }
        return { stored in stored.folded.split(separator: "\n").contains { $0.drop { $0 == "#" } == wanted } }
    }

    /// Whether an item's byline, given on the line above its key, names one of some people, who are one to a line.
    static let namesPerson = TextPredicate(name: "names_person") { argument in
        let people = Set(argument.lines.compactMap { Person($0) })
        return { row in
            guard let parts = row.cut(at: "\n") else { return false }
            return !people.isDisjoint(with: Person.named(in: parts.before, of: ItemKey(parts.after)))
        }
    }

    /// Whether an item's stored files include one of a kind, such as `audio`.
    static let holdsFile = TextPredicate(name: "holds_file") { kind in
        { stored in Item.attachments(storedAs: stored).contains { $0.likelyKind == kind } }
    }
}

extension WebAddress {
    fileprivate var foldedSegments: [String] { segments.map { $0.lowercased() } }
    fileprivate var parameters: Set<Substring> { Set((query ?? "").split(separator: "&")) }
}
