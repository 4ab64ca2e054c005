import AggKit
import Support

extension Query {
    /// Parses a query. Only a bad value for a field is an error; any other punctuation is just text.
    package init(_ text: String) throws {
        var parser = QueryParser(whole: text)
        self = try parser.parse()
    }
}

/// Terms side by side must all hold. `OR` joins its two neighbours, so `a b OR c` is `a` and one of `b` and `c`.
private struct QueryParser {
    private static let termLimit = 100

    let whole: String
    private var rest: Substring

    init(whole: String) {
        self.whole = whole
        rest = whole[...]
    }

    mutating func parse() throws -> Query {
        var groups: [[Query]] = []
        var joinsLast = false
        for count in 0... {
            rest = rest.drop(while: \.isWhitespace)
            guard !rest.isEmpty else { break }
            guard count < Self.termLimit else {
                throw AggError(.misuse, "A query may have \(Self.termLimit) terms at most.")
            }
            let isOr = !groups.isEmpty && !joinsLast && rest.prefix { !$0.isWhitespace } == "OR"
            if isOr {
                rest = rest.dropFirst(2)
                joinsLast = true
            } else if !groups.isEmpty, rest.hasPrefix("AND ") {
                rest = rest.dropFirst(3)
            } else if let term = try term() {
                if joinsLast { groups[groups.count - 1].append(term) } else { groups.append([term]) }
                joinsLast = false
            }
        }
        // Nothing but punctuation matches nothing, so that a slip cannot mute or mark everything.
        return groups.isEmpty ? .any([]) : .all(groups.map { $0.count == 1 ? $0[0] : .any($0) })
    }

    private mutating func term() throws -> Query? {
        let isNegated = rest.first == "-" && rest.dropFirst().first?.isWhitespace == false
        if isNegated { rest.removeFirst() }
        let name = rest.prefix(while: \.isLetter).lowercased()
        let isField = Self.fields.contains(name) && rest.dropFirst(name.count).first == ":"
        if isField { rest = rest.dropFirst(name.count + 1) }
        let start = rest.startIndex
        let value = value()
        let query: Query
        if isField, name != "title" {
            query = try field(name, value.text, at: start)
        } else {
            let hasWords = value.text.contains { $0.isLetter || $0.isNumber }
            guard hasWords else { return nil }
            query = .text(value.text, isPrefix: value.isPrefix, inTitle: isField)
        }
        return isNegated ? .not(query) : query
    }

    private mutating func value() -> Query.Sought {
        let isQuoted = rest.first == "\"" || rest.first == "“"
        if isQuoted { rest.removeFirst() }
        let text = isQuoted ? rest.prefix { $0 != "\"" && $0 != "”" } : rest.prefix { !$0.isWhitespace }
        rest = rest[text.endIndex...].dropFirst(isQuoted ? 1 : 0)
        let isStarred = isQuoted && rest.first == "*"
        if isStarred { rest.removeFirst() }
        return Query.Sought(text: String(text), isPrefix: isStarred || text.hasSuffix("*"))
    }

    private func field(_ name: String, _ value: String, at start: String.Index) throws -> Query {
        func failure(_ expected: String) -> AggError {
            let pointer =
                String(repeating: " ", count: whole[..<start].count)
                + String(repeating: "^", count: max(value.count, 1))
            return AggError(.misuse, "`\(name):` needs \(expected), not `\(value)`.", remedy: "\(whole)\n\(pointer)")
        }
        switch name {
        case "is":
            guard let mark = Query.Mark(rawValue: value.lowercased()) else { throw failure("unread, read or saved") }
            return .marked(mark)
        case "score", "comments":
            guard let range = Self.range(value) else { throw failure("a number such as 50, >100 or <=5") }
            return .measure(name == "score" ? .score : .comments, range)
        case "since":
            guard let seconds = TimeSpan.seconds(in: value) else { throw failure("a time such as 12h, 2d or 3w") }
            return .since(seconds: seconds)
        case _ where value.isEmpty: throw failure("a name")
        case "author": return .author(value)
        case "site": return .site(WebAddress(pasted: value)?.site ?? value.lowercased())
        case "feed": return .feed(value)
        default: return .tag(value)
        }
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

    private static let fields: Set = ["title", "author", "site", "feed", "tag", "is", "score", "comments", "since"]
}
