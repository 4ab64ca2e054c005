import Model
import Synchronization

/// Adds up the progress of work that runs side by side.
final class ProgressCounter: Sendable {
    private let done = Atomic(0)
    private let total: Int
    private let report: Progress?

    init(total: Int, report: Progress?) {
        self.total = total
        self.report = report
        if total > 0 { report?(0, total) }
    }

    @Sendable func advance() { report?(done.add(1, ordering: .relaxed).newValue, total) }
}
