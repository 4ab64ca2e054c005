/// Lets a limited number of tasks through at once, in the order they came.
package actor Gate {
    private struct Waiter {
        let ticket: Int
        let continuation: CheckedContinuation<Void, any Error>
    }

    private var vacancies: Int
    private var waiters: [Waiter] = []
    private var lastTicket = 0

    package init(width: Int) { vacancies = width }

    /// Runs `work` once there is room. Throws `CancellationError` if the task is cancelled while it waits.
    package nonisolated func pass<Result>(_ work: () async throws -> Result) async throws -> Result {
        try await enter()
        do {
            let result = try await work()
            await leave()
            return result
        } catch {
            await leave()
            throw error
        }
    }

    private func enter() async throws {
        try Task.checkCancellation()
        guard vacancies == 0 else {
            vacancies -= 1
            return
        }
        lastTicket += 1
        let ticket = lastTicket
        try await withTaskCancellationHandler {
            try await withCheckedThrowingContinuation { waiters.append(Waiter(ticket: ticket, continuation: $0)) }
        } onCancel: {
            Task { await self.abandon(ticket) }
        }
    }

    private func leave() {
        if waiters.isEmpty { vacancies += 1 } else { waiters.removeFirst().continuation.resume() }
    }

    private func abandon(_ ticket: Int) {
        guard let index = waiters.firstIndex(where: { $0.ticket == ticket }) else { return }
        waiters.remove(at: index).continuation.resume(throwing: CancellationError())
    }
}
