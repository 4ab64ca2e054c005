import Model

// How the words of a query are put to FTS5.

extension Query {
    var searchesText: Bool { leaves.contains { if case .text = $0 { true } else { false } } }

    var hasPrefix: Bool { leaves.contains { if case .text(_, isPrefix: true, _) = $0 { true } else { false } } }

    /// The expressions that ``QueryCompiler`` makes of the query's searches of items.
    var matchExpressions: [String] {
        if let matchExpression { return [matchExpression] }
        return switch self {
        case .all(let parts): Self.mergingTexts(parts, as: Query.all).flatMap(\.matchExpressions)
        case .any(let parts): Self.mergingTexts(parts, as: Query.any).flatMap(\.matchExpressions)
        case .not(let inner), .inItemOrComment(let inner): inner.matchExpressions
        default: []
        }
    }

    /// The query in FTS5's language, if it is about words alone.
    var matchExpression: String? {
        guard isOnlyWords else { return nil }
        return switch self {
        case .text(let text, let isPrefix, let inTitle):
            (inTitle ? "title : " : "") + SearchText.phrase(text) + (isPrefix ? " *" : "")
        case .all(let parts): Self.matchExpression(joining: parts, with: " AND ")
        case .any(let parts): Self.matchExpression(joining: parts, with: " OR ")
        case .words(let wanted, let unwanted): Self.matchExpression(joining: [wanted, unwanted], with: " NOT ")
        default: nil
        }
    }

    var isOnlyWords: Bool {
        switch self {
        case .text: true
        case .all(let parts), .any(let parts): !parts.isEmpty && parts.allSatisfy(\.isOnlyWords)
        case .words(let wanted, let unwanted): wanted.isOnlyWords && unwanted.isOnlyWords
        default: false
        }
    }

    private static func matchExpression(joining parts: [Query], with separator: String) -> String {
        "(" + parts.compactMap(\.matchExpression).joined(separator: separator) + ")"
    }

    /// Gathers the parts that are about words into one, so that the index is asked once. The cheaper parts go first.
    static func mergingTexts(_ parts: [Query], as group: ([Query]) -> Query) -> [Query] {
        let texts = parts.filter(\.isOnlyWords)
        let others = parts.filter { !$0.isOnlyWords }
        return texts.isEmpty ? others : others + [group(texts)]
    }
}
