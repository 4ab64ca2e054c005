import Library
import Model

/// Fires the rules for what has come to match them.
struct RuleMatcher: Sendable {
    let library: Library
    let indexer: Indexer

    /// Marks are made here, and ``RuleActions`` does the rest.
    ///
    /// The search holds no lock. Several processes may find the same match, and the first to write it fires.
    func fire() async throws {
        let rules = try await library.read { try $0.rules.enabled() }
        guard !rules.isEmpty else { return }
        if try await library.read({ try rules.contains(where: $0.arrivals.awaitIndex) }) {
            try await indexer.updateUnlessLocked()
        }
        // Those that mark read go first, so that `is:unread` in another rule passes over what they dismiss.
        let inTurn = rules.filter { $0.rule.action == .read } + rules.filter { $0.rule.action != .read }
        for rule in inTurn {
            let matches = try await library.read { try $0.arrivals.matches(of: rule) }
            guard !matches.isEmpty else { continue }
            try await library.write { transaction in
                for key in matches { try transaction.firings.fire(rule, for: key) }
            }
        }
    }
}
