import AggKit
import Model

extension Choice {
    /// The choice with its query, which is in the syntax of version 1, written so that it means the same today.
    ///
    /// In version 1 parentheses and `NOT` were not operators, and some fields with a bad value were words to look for.
    /// A query that today's syntax reads the same way is left as it is. The result depends on the choice alone, so
    /// every device gives a mute the same key, whether the mute stands or has been withdrawn.
    package func upgradingQuerySyntax() throws -> Choice {
        var choice = self
        switch kind {
        case .mute: choice.key = LegacyQuery(key).upgraded
        case .view: choice.value = value.map { LegacyQuery($0).upgraded }
        case .rule, .programRule: choice.value = try value.map(Self.upgradingRule)
        default: break
        }
        return choice
    }

    /// A rule's definition as version 1 stored it.
    private struct LegacyRule: Codable {
        var query: String
        let action: String
        let program: [String]?
    }

    /// A definition that cannot be read is left for ``isWellFormed`` to refuse.
    private static func upgradingRule(_ definition: String) throws -> String {
        guard var rule = try? LegacyRule(json: definition.utf8) else { return definition }
        let query = LegacyQuery(rule.query).upgraded
        guard query != rule.query else { return definition }
        rule.query = query
        return try rule.jsonText()
    }
}
