import AggKit
import Support

extension Query {
    /// Parses a query. It throws a misuse error that points at a bad value or an unbalanced parenthesis.
    package init(_ text: String) throws {
        var parser = QueryParser(text)
        self = try parser.parse()
    }

    /// Checks a query that the user has just written.
    ///
    /// - Returns: A hint for each term that is searched as words although it looks like a field.
    package static func review(_ text: String) throws -> [String] {
        var parser = QueryParser(text)
        _ = try parser.parse()
        return parser.hints
    }
}

/// Reads the query language.
///
///     group   = choice ("AND"? choice)*
///     choice  = operand ("OR" operand)*
///     operand = "NOT"* "-"? ("(" group ")" | term)
///
/// `OR` binds more tightly than `AND`, so `a b OR c` is `a` and one of `b` and `c`. A term of punctuation alone is
/// left out, and so is a group of such terms.
private struct QueryParser {
    private static let termLimit = 100

    private var scanner: QueryScanner
    private var termCount = 0
    private(set) var hints: [String] = []

    init(_ text: String) { scanner = QueryScanner(text) }

    mutating func parse() throws -> Query {
        let parts = try group(depth: 0)
        guard scanner.isAtEnd else { throw unbalanced("This `)` closes no group.", at: scanner.position) }
        // Nothing but punctuation matches nothing, so that a slip cannot mute or mark everything.
        let query: Query = parts.isEmpty ? .any([]) : .all(parts)
        guard query.depth <= Query.depthLimit else { throw AggError.queryTooDeep }
        return query
    }

    /// Reads up to a closing parenthesis or the end of the text.
    ///
    /// - Returns: The conditions that must all hold.
    private mutating func group(depth: Int) throws -> [Query] {
        var choices: [[Query]] = []
        var followsOr = false
        while !scanner.isAtEndOfGroup {
            let hasLeftOperand = !choices.isEmpty
            if hasLeftOperand, !followsOr, scanner.skip(keyword: "OR") {
                followsOr = true
            } else if hasLeftOperand, scanner.skipConjunction() {
                continue
            } else if let operand = try operand(depth: depth) {
                if followsOr {
                    choices[choices.count - 1].append(operand)
                } else {
                    choices.append([operand])
                }
                followsOr = false
            }
        }
        return choices.map { $0.count == 1 ? $0[0] : .any($0) }
    }

    private mutating func operand(depth: Int) throws -> Query? {
        let start = scanner.position
        var isNegated = false
        while scanner.skip(keyword: "NOT") {
            isNegated.toggle()
            guard !scanner.isAtEndOfGroup else {
                throw scanner.error(
                    "`NOT` needs a term after it.", at: start, length: 3,
                    advice: "To look for the word, put it in quotes.")
            }
        }
        if scanner.skipMinus() { isNegated.toggle() }
        let query = try scanner.next == "(" ? parenthesized(depth: depth + 1) : term()
        return isNegated ? query.map(Query.not) : query
    }

    private mutating func parenthesized(depth: Int) throws -> Query? {
        guard depth <= Query.depthLimit else { throw AggError.queryTooDeep }
        let opening = scanner.position
        scanner.skipParenthesis()
        let parts = try group(depth: depth)
        guard !scanner.isAtEnd else { throw unbalanced("This `(` is never closed.", at: opening) }
        scanner.skipParenthesis()
        return parts.count > 1 ? .all(parts) : parts.first
    }

    private mutating func term() throws -> Query? {
        termCount += 1
        guard termCount <= Self.termLimit else {
            throw AggError(.misuse, "A query may have \(Self.termLimit) terms at most.")
        }
        guard let name = scanner.fieldName else { return try scanner.value().query() }
        guard let field = QueryField(rawValue: name.lowercased()) else {
            let words = try scanner.value()
            hintAtField(called: name, in: words.text)
            return words.query()
        }
        scanner.skipFieldName()
        return try condition(on: field)
    }

    private mutating func condition(on field: QueryField) throws -> Query? {
        let name = field.rawValue
        let start = scanner.position
        if field != .regex, scanner.isAtGroupOfSeveralTerms {
            throw scanner.error(
                "`\(name):` takes one value, not a group.", at: start, length: 1,
                advice: "Repeat the field, as in (\(name):a OR \(name):b).")
        }
        let value = try scanner.value(isPattern: field == .regex)
        do {
            return try field.query(for: value)
        } catch {
            throw scanner.error(
                "`\(name):` needs \(error.expected), not `\(value.text.shortened(to: 100))`.", at: start,
                length: value.text.count, advice: "To look for it as words, put the whole term in quotes.")
        }
    }

    /// Suggests a field for a word before a colon, unless the term is an address, `std::vector` or the end of a clause.
    private mutating func hintAtField(called name: Substring, in term: String) {
        let value = term.dropFirst(name.count + 1)
        let looksLikeField = name.count > 1 && !value.isEmpty && !value.hasPrefix("//") && !value.hasPrefix(":")
        guard looksLikeField, let field = QueryField.guess(for: name.lowercased()) else { return }
        hints.append("`\(name):` is no field, so it is taken as a word. Did you mean `\(field.rawValue):`?")
    }

    private func unbalanced(_ problem: String, at position: String.Index) -> AggError {
        scanner.error(problem, at: position, length: 1, advice: "Add its partner, or put the term in quotes.")
    }
}

extension AggError {
    package static let queryTooDeep = AggError(
        .misuse, "The query is nested more than \(Query.depthLimit) levels deep.",
        remedy: "Use fewer parentheses and views.")
}
