import AggKit
import Desktop
import Host
import Model
import Platform
import Subprocess
import Support

/// Episodes, the user's own commands, and what rules leave to be done.
extension EffectPerformer {
    /// For how many seconds a rule's failure is waited for. A later one is told after the next minute's refresh.
    private static let rulePatience: Double = 2

    func play(_ story: StoredItem) async throws {
        try await runOnTerminal(host.episodes.player(for: story))
        send(.played(story))
    }

    func download(_ story: StoredItem) async {
        let result = await outcome {
            try await host.episodes.download(story) { self.send(.downloading(bytes: $0, of: $1)) }
        }
        if let result { send(.downloaded(story, result)) }
    }

    /// If the program fails, what it printed stays in view until Enter is pressed.
    func runOnTerminal(_ program: Program) async throws {
        let ending = try await blocking { try program.runInForeground() }
        guard !ending.isSuccess, !ending.isInterruption else { return }
        if case .exited = ending { _ = try await blocking { try Terminal.ask("\nPress Enter to go back to agg.") } }
        throw AggError(.failed, "`\(program.name)` \(ending).")
    }

    func handOverRuleActions() async throws {
        try await host.ruleActions.handOver(patience: Self.rulePatience)
        guard !Task.isCancelled else { return }
        let failures = try await host.ruleActions.takeFailures()
        guard var first = failures.first else { return }
        if failures.count > 1 { first.problem += " There were other failures too." }
        throw first
    }
}
