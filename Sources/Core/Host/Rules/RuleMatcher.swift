import Library
import Model

/// Fires the rules for what has come to match them.
struct RuleMatcher: Sendable {
    let library: Library
    let indexer: Indexer
    let logins: Logins

    /// Fires each rule for its new matches. Marks are set at once; other actions are left to ``RuleActions``.
    ///
    /// The search holds no lock. Several processes may find the same match, and the first to write it fires.
    func fire() async throws {
        let rules = try await library.read { try $0.rules.enabled() }
        guard !rules.isEmpty else { return }
        if try await library.read({ try rules.contains(where: $0.arrivals.awaitIndex) }) {
            try await indexer.updateUnlessLocked()
        }
        // Rules that mark read go first, so that `is:unread` in another rule skips the items that they mark.
        let inTurn = rules.filter { $0.rule.action == .read } + rules.filter { $0.rule.action != .read }
        for rule in inTurn {
            let matches = try await matches(of: rule)
            guard !matches.isEmpty else { continue }
            try await library.write { transaction in
                for key in matches { try transaction.firings.fire(rule, for: key) }
            }
        }
    }

    /// The rule's new matches. A broken query has none, since a negated unknown name would match everything.
    private func matches(of stored: StoredRule) async throws -> [ItemKey] {
        let users = try logins.all().mapValues(\.user)
        return try await library.read { snapshot in
            guard try snapshot.filters.fault(inStored: stored.rule.query) == nil else { return [] }
            return try snapshot.arrivals.matches(of: stored, users: users)
        }
    }
}
