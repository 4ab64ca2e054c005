import StandIn
import Synchronization

/// Holds up whoever comes until the test opens it, so that two things happen in a chosen order.
final class Latch: Sendable {
    private let isOpen = Atomic(false)
    private let arrivals = Atomic(0)

    func pass() async throws {
        arrivals.add(1, ordering: .sequentiallyConsistent)
        while !isOpen.load(ordering: .sequentiallyConsistent) { try await Task.sleep(for: .milliseconds(2)) }
    }

    func waitForArrival() async throws {
        try await eventually("a request at the latch") { arrivals.load(ordering: .sequentiallyConsistent) > 0 }
    }

    func open() { isOpen.store(true, ordering: .sequentiallyConsistent) }
}
