import Library
import Support

/// Offers to undo what a server has removed during one sync.
struct ServerUndo: Sendable {
    /// Whether nobody asked for the sync. The user may then be about to undo a change of their own.
    let isInBackground: Bool

    /// - Returns: A sentence that says how to undo the removal.
    func offer(_ reversal: Reversal, summary: String, in transaction: Transaction) throws -> String {
        let ownSteps = try transaction.serverUndo.record(reversal, summary: summary, belowRecentSteps: isInBackground)
        guard ownSteps > 0 else { return "`agg undo` takes that back." }
        return "`agg undo` takes that back, after \(ownSteps.counting("recent change")) of your own."
    }
}
