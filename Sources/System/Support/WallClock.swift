import FoundationEssentials

/// The time of day, and waiting. It is passed in, so that a test can set it.
package protocol WallClock: Sendable {
    /// It can jump either way, as when the user corrects it.
    var now: Date { get }

    /// Throws only if the task is cancelled.
    func sleep(seconds: Double) async throws
}

/// The machine's own clock.
package struct SystemClock: WallClock {
    package init() {}

    package var now: Date { .now }

    package func sleep(seconds: Double) async throws { try await Task.sleep(for: .seconds(seconds)) }
}
