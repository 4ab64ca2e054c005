import AggKit
import Support

extension Query {
    /// Parses a query that may have been stored. It takes all that any release took.
    package init(_ text: String) throws {
        var parser = QueryParser(whole: text, isBeingTyped: false)
        self = try parser.parse()
    }

    /// Checks a query that the user has just written. Only a bad value for a field is an error.
    ///
    /// - Returns: A hint for each term that is searched as words although it looks like a field.
    package static func review(_ text: String) throws -> [String] {
        var parser = QueryParser(whole: text, isBeingTyped: true)
        _ = try parser.parse()
        return parser.hints
    }
}

/// Terms side by side must all hold. `OR` joins its two neighbours, so `a b OR c` is `a` and one of `b` and `c`.
private struct QueryParser {
    private static let termLimit = 100

    private let whole: String
    private let isBeingTyped: Bool
    private var rest: Substring
    private(set) var hints: [String] = []

    init(whole: String, isBeingTyped: Bool) {
        self.whole = whole
        self.isBeingTyped = isBeingTyped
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
        let query = try unsignedTerm(isNegated: isNegated)
        return isNegated ? query.map(Query.not) : query
    }

    private mutating func unsignedTerm(isNegated: Bool) throws -> Query? {
        let name = rest.prefix(while: \.isLetter)
        guard rest[name.endIndex...].first == ":" else { return value().query() }
        guard let field = QueryField(rawValue: name.lowercased()) else {
            let words = value()
            hintAtField(called: name, in: words.text)
            return words.query()
        }

        let term = rest
        rest = rest[name.endIndex...].dropFirst()
        let start = rest.startIndex
        let given = value()
        do {
            return try field.query(for: given)
        } catch {
            let problem = "`\(field.rawValue):` needs \(error.expected)"
            // As in a pasted title, such as "Regex: a primer". Negated, a slip would match everything.
            let mayBeProse = given.text.allSatisfy(\.isLetter) && !isNegated
            let isTakenAsWords = !field.isInFirstRelease && (mayBeProse || !isBeingTyped)
            guard isTakenAsWords else {
                throw failure("\(problem), not `\(given.text.shortened(to: 100))`.", at: start, in: given.text)
            }
            rest = term
            let words = value()
            hints.append("\(problem), so `\(words.text)` is taken as words.")
            return words.query()
        }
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

    /// Neither an address, nor `std::vector`, nor a word that ends a clause looks like a field.
    private mutating func hintAtField(called name: Substring, in term: String) {
        let value = term.dropFirst(name.count + 1)
        guard isBeingTyped, name.count > 1, !value.isEmpty, !value.hasPrefix("//"), !value.hasPrefix(":"),
            let field = QueryField.guess(for: name.lowercased())
        else { return }
        hints.append("`\(name):` is no field, so it is taken as a word. Did you mean `\(field.rawValue):`?")
    }

    private func failure(_ problem: String, at start: String.Index, in value: String) -> AggError {
        let indent = String(repeating: " ", count: whole[..<start].count)
        let pointer = String(repeating: "^", count: max(value.count, 1))
        return AggError(.misuse, problem, remedy: "\(whole)\n\(indent)\(pointer)")
    }
}
