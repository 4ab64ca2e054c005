/// Lets a limited number of tasks through at once, in the order they came.
package actor Gate {
    private struct Waiter {
        let ticket: Int
        let places: Int
        let continuation: CheckedContinuation<Void, any Error>
    }

    private var vacancies: Int
    private var waiters: [Waiter] = []
    private var lastTicket = 0

    package init(width: Int) { vacancies = width }

    /// Runs `work` once there is room. Throws `CancellationError` if the task is cancelled while it waits.
    package nonisolated func pass<Result>(_ work: () async throws -> Result) async throws -> Result {
        try await enter(taking: 1)
        do {
            let result = try await work()
            await leave(freeing: 1)
            return result
        } catch {
            await leave(freeing: 1)
            throw error
        }
    }

    /// Waits for so many places, which must be no more than the gate's width.
    package func enter(taking places: Int) async throws {
        try Task.checkCancellation()
        if waiters.isEmpty, places <= vacancies {
            vacancies -= places
            return
        }
        lastTicket += 1
        let ticket = lastTicket
        try await withTaskCancellationHandler {
            try await withCheckedThrowingContinuation {
                waiters.append(Waiter(ticket: ticket, places: places, continuation: $0))
            }
        } onCancel: {
            Task { await self.abandon(ticket) }
        }
    }

    package func leave(freeing places: Int) {
        vacancies += places
        admitWaiters()
    }

    private func admitWaiters() {
        while let next = waiters.first, next.places <= vacancies {
            vacancies -= next.places
            waiters.removeFirst().continuation.resume()
        }
    }

    private func abandon(_ ticket: Int) {
        guard let index = waiters.firstIndex(where: { $0.ticket == ticket }) else { return }
        waiters.remove(at: index).continuation.resume(throwing: CancellationError())
        admitWaiters()
    }
}
