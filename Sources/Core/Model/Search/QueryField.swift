import AggKit
import Support

/// What may stand before a colon in a query.
enum QueryField: String, CaseIterable {
    case title, author, site, feed, tag, `is`, score, comments, since
    case url, category, has, before, seen, opened, regex, comment, person

    /// What a field needs in place of the value that it was given.
    struct BadValue: Error {
        let expected: String
    }

    /// Other programs' words for our fields.
    private static let synonyms: [String: QueryField] = [
        "by": .author, "from": .author, "domain": .site, "host": .site, "link": .url, "points": .score,
        "after": .since, "until": .before, "label": .tag, "folder": .tag, "intitle": .title, "inurl": .url,
    ]

    /// The field that an unknown name probably means, such as `author` for `by` or `auther`.
    static func guess(for word: String) -> QueryField? {
        synonyms[word] ?? Spelling.nearest(to: word, among: allCases.map(\.rawValue)).flatMap(QueryField.init)
    }

    /// - Returns: `nil` for a search of words that has none.
    func query(for value: Query.Sought) throws(BadValue) -> Query? {
        let text = value.text
        switch self {
        case .title:
            return value.query(inTitle: true)
        case .comment:
            let looksLikeCount = text.first.map("<>=".contains) == true
            guard !looksLikeCount, let words = value.query() else { throw BadValue(expected: "words") }
            return .inComment(words)
        case .is:
            return .marked(
                try required(Query.Mark(rawValue: text.lowercased()), "unread, read, saved, watched or reply"))
        case .has:
            return .has(
                try required(
                    Query.Content(rawValue: text.lowercased()), "audio, video, image, comments or new-comments"))
        case .score, .comments:
            let range = try required(Self.range(text), "a number such as 50, >100 or <=5")
            return .measure(self == .score ? .score : .comments, range)
        case .since: return .since(try required(Moment(text), Moment.examples))
        case .before: return .before(try required(Moment(text), Moment.examples))
        case .seen: return .seen(since: try required(Moment(text), Moment.examples))
        case .opened: return .opened(since: try required(Moment(text), Moment.examples))
        case .regex: return .titlePattern(try pattern(text))
        case .url: return .url(try required(text.nonBlank, "part of a link"))
        case .category: return .category(try name(text))
        case .author: return .author(try name(text))
        case .person: return .person(try required(Person(text), "a source and a name, such as hn:pg"))
        case .site: return Self.site(try name(value.isPrefix ? String(text.prefix { $0 != "*" }) : text))
        case .feed: return .feed(try name(text))
        case .tag: return .tag(try name(text))
        }
    }

    private func required<Value>(_ value: Value?, _ expected: String) throws(BadValue) -> Value {
        guard let value else { throw BadValue(expected: expected) }
        return value
    }

    private func name(_ text: String) throws(BadValue) -> String { try required(text.isEmpty ? nil : text, "a name") }

    private func pattern(_ text: String) throws(BadValue) -> String {
        do {
            _ = try TextPattern(text)
        } catch {
            throw BadValue(expected: "a regular expression (\(AggError(error).problem))")
        }
        return try required(text.isEmpty ? nil : text, "a regular expression")
    }

    private static func site(_ text: String) -> Query {
        guard let address = WebAddress(pasted: text) else { return .site(text.lowercased()) }
        let isWholeSite = address.segments.isEmpty && address.query?.nonBlank == nil
        return isWholeSite ? .site(address.site) : .all([.site(address.site), .under(address)])
    }

    private static func range(_ text: String) -> ClosedRange<Int>? {
        let comparison = text.prefix { "<>=".contains($0) }
        guard let number = Int32(text.dropFirst(comparison.count)).map(Int.init) else { return nil }
        return switch comparison {
        case ">": (number + 1)...Int.max
        case ">=": number...Int.max
        case "<": Int.min...(number - 1)
        case "<=": Int.min...number
        case "", "=": number...number
        default: nil
        }
    }
}

extension Query.Sought {
    /// The search for these words or emoji, if there are any.
    func query(inTitle: Bool = false) -> Query? {
        let hasWords = text.contains { $0.isLetter || $0.isNumber }
        if hasWords { return .text(text, isPrefix: isPrefix, inTitle: inTitle) }
        // The index holds no emoji, and to drop the term would mute or mark more than was asked.
        let emoji = text.filter { $0.unicodeScalars.contains { !$0.isASCII && $0.properties.isEmoji } }
        guard !emoji.isEmpty else { return nil }
        // Some emoji are written both with and without this selector.
        let selector: Unicode.Scalar = "\u{FE0F}"
        let parts = emoji.unicodeScalars.filter { $0 != selector && !$0.isASCII }.map(String.init)
        return .titlePattern(parts.joined(separator: "\(selector)?"))
    }
}
