import AggKit
import FoundationEssentials
import Platform
import Support

/// Slows the guessing of the password, and bounds the memory that checking guesses takes.
actor Guesses {
    private struct Record {
        var failures = 0
        var nextTry = Date.distantPast
    }

    private static let freeTries = 5
    private static let longestPause: Double = 300
    /// Seconds after its last pause at which a client starts afresh.
    private static let memory: Double = 3600
    /// Further clients share one record.
    private static let mostClients = 1000
    private static let mostWaiting = 8

    private let clock: any WallClock
    private let hashing = Gate(width: 1)
    private var records: [[UInt8]: Record] = [:]
    private var waiting = 0

    init(clock: any WallClock) { self.clock = clock }

    /// Runs the blocking `check`, or throws if the client must wait.
    func attempt(from address: IPAddress?, _ check: @escaping @Sendable () -> Bool) async throws -> Bool {
        let now = clock.now
        let client = name(of: address, at: now)
        var record = records[client] ?? Record()
        let pause = record.nextTry.timeIntervalSince(now)
        // A longer pause than any that is given shows that the clock was set back.
        if pause > 0, pause <= Self.longestPause { throw Self.refusal(for: pause, from: now) }
        guard waiting < Self.mostWaiting else { throw Self.refusal(for: 1, from: now) }

        // It counts as wrong until it is found right, or guesses sent together would all be free.
        record.failures += 1
        record.nextTry = now + Self.pause(after: record.failures)
        records[client] = record
        waiting += 1
        defer { waiting -= 1 }
        let isRight = try await hashing.pass { try await blocking(check) }
        if isRight { records[client] = nil }
        return isRight
    }

    /// One subscriber has a whole IPv6 network, so only that half of an address counts.
    private func name(of address: IPAddress?, at now: Date) -> [UInt8] {
        records = records.filter { now < $0.value.nextTry + Self.memory }
        let network = Array((address?.bytes ?? []).prefix(8))
        return records[network] != nil || records.count < Self.mostClients ? network : []
    }

    private static func pause(after failures: Int) -> Double {
        guard failures >= freeTries else { return 0 }
        return min(Double(2 << min(failures - freeTries, 16)), longestPause)
    }

    private static func refusal(for pause: Double, from now: Date) -> AggError {
        let seconds = Int(pause.rounded(.up))
        return AggError(
            .throttled, "There have been too many tries.", remedy: "Try again in \(seconds.counting("second")).",
            retryDate: now + Double(seconds))
    }
}
