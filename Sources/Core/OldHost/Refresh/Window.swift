import AggKit
import OldLibrary

/// How many feeds may be between request and storage at once, which is what bounds the memory of a refresh.
///
/// Small answers are slow only because they are far away, and want hundreds in flight; large ones get fewer.
struct Window {
    private static let widths = 16...256
    private static let byteBudget = 24_000_000

    private let widthBeforeAnswers: Int
    private var (answers, bytes) = (0, 0)

    init(for feeds: some Collection<Feed>) {
        let mostlyUnchanged = feeds.count { $0.validators != nil } > feeds.count / 2
        widthBeforeAnswers = mostlyUnchanged ? Self.widths.upperBound : 96
    }

    var width: Int {
        guard answers > 0 else { return widthBeforeAnswers }
        // The first answers are the smallest, so the window opens by steps.
        let affordable = min(Self.byteBudget * answers / max(bytes, 1), widthBeforeAnswers + answers * 4)
        return min(max(affordable, Self.widths.lowerBound), Self.widths.upperBound)
    }

    /// The most feeds for one transaction. A writer that held the whole window would leave the other cores idle.
    var batchSize: Int { width / 4 }

    mutating func note(_ fetch: Fetch) {
        answers += 1
        bytes += (fetch.arrivals ?? []).reduce(0) { $0 + 500 + ($1.item.body?.content.utf8.count ?? 0) }
    }
}
