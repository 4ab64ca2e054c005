import FoundationEssentials
import Support
import Synchronization

/// A clock that moves only when a test moves it.
package final class FakeClock: WallClock {
    private struct Sleeper {
        let deadline: Date
        let continuation: CheckedContinuation<Void, any Error>
    }

    private struct State {
        var now: Date
        var sleepers: [Int: Sleeper] = [:]
    }

    /// Noon UTC on 1 June 2026.
    package static let defaultStart = Date(timeIntervalSince1970: 1_780_315_200)

    private let state: Mutex<State>
    private let lastTicket = Atomic(0)
    private let advancesOnSleep: Bool

    /// - Parameter advancesOnSleep: Whether sleeping moves the clock, and so returns at once.
    package init(_ start: Date = FakeClock.defaultStart, advancesOnSleep: Bool = false) {
        state = Mutex(State(now: start))
        self.advancesOnSleep = advancesOnSleep
    }

    package var now: Date { state.withLock { $0.now } }

    /// Moves the clock either way, and wakes the sleepers whose time has come.
    package func advance(by seconds: Double) {
        let woken = state.withLock { state in
            let now = state.now + seconds
            let due = state.sleepers.values.filter { $0.deadline <= now }
            state.now = now
            state.sleepers = state.sleepers.filter { $0.value.deadline > now }
            return due
        }
        for sleeper in woken.sorted(by: { $0.deadline < $1.deadline }) { sleeper.continuation.resume() }
    }

    /// Returns once `count` tasks are asleep, so that a test does not advance the clock too early.
    package func waitForSleepers(_ count: Int = 1) async throws {
        while state.withLock({ $0.sleepers.count }) < count { try await Task.sleep(for: .milliseconds(1)) }
    }

    package func sleep(seconds: Double) async throws {
        try Task.checkCancellation()
        guard seconds > 0 else { return }
        if advancesOnSleep {
            advance(by: seconds)
            return await Task.yield()
        }
        let ticket = lastTicket.add(1, ordering: .relaxed).newValue
        try await withTaskCancellationHandler {
            try await withCheckedThrowingContinuation { continuation in
                state.withLock { $0.sleepers[ticket] = Sleeper(deadline: $0.now + seconds, continuation: continuation) }
                // The handler may have run before there was anything to cancel.
                if Task.isCancelled { cancel(ticket) }
            }
        } onCancel: {
            cancel(ticket)
        }
    }

    private func cancel(_ ticket: Int) {
        let sleeper = state.withLock { $0.sleepers.removeValue(forKey: ticket) }
        sleeper?.continuation.resume(throwing: CancellationError())
    }
}
