import AggKit
import FoundationEssentials
import Glibc
import Platform
import Support

/// Keeps requests to each host polite: few at once, and spaced out where a source asks for that.
///
/// The schedule of a paced host lives in a small file, so a script that runs `agg` in a loop keeps the pace too.
actor Pacer {
    static let requestsPerHost = 4

    private struct Schedule {
        /// When the next request may start, in Unix seconds.
        var nextStart = 0.0
        /// Until when the host has asked to be left alone.
        var heldUntil = 0.0
    }

    private let folder: Path
    private let clock: any WallClock
    private var gates: [String: Gate] = [:]
    private var paces: [String: Double] = [:]
    private var schedules: [String: Schedule] = [:]

    init(folder: Path, clock: any WallClock) {
        self.folder = folder
        self.clock = clock
    }

    /// The gate that limits requests to `host`, having noted a `pace` that a source declares for it.
    func gate(for host: String, pace: Double?) -> Gate {
        if let pace { paces[host] = max(paces[host] ?? 0, pace) }
        if let gate = gates[host] { return gate }
        let gate = Gate(width: Self.requestsPerHost)
        gates[host] = gate
        return gate
    }

    /// Returns when a request to `host` may start, or throws if the host has asked for a pause.
    func waitForTurn(at host: String) async throws {
        guard let pace = paces[host] else { return }
        while true {
            let now = clock.now.timeIntervalSince1970
            let before = update(host) { schedule in
                // A start more than one pace ahead can only mean that the clock was set back.
                if schedule.nextStart <= now || schedule.nextStart > now + pace * 2 { schedule.nextStart = now + pace }
            }
            if before.heldUntil > now {
                throw AggError.throttled(by: host, until: Date(timeIntervalSince1970: before.heldUntil))
            }
            guard before.nextStart > now else { return }
            try await clock.sleep(seconds: min(before.nextStart - now, pace))
        }
    }

    /// Keeps every process away from a paced `host` until `date`, a day at most.
    func hold(_ host: String, until date: Date) {
        guard paces[host] != nil else { return }
        update(host) { $0.heldUntil = min(date, clock.now + 86_400).timeIntervalSince1970 }
    }

    /// Changes a host's schedule and returns it as it was.
    @discardableResult
    private func update(_ host: String, _ change: (inout Schedule) -> Void) -> Schedule {
        func apply(to before: Schedule) -> Schedule {
            var after = before
            change(&after)
            schedules[host] = after
            return after
        }
        let remembered = schedules[host] ?? Schedule()
        do {
            return try (folder / host).withLock { file in
                let numbers = String(decoding: try file.readChunk(), as: UTF8.self).split(separator: " ")
                let times = numbers.compactMap { Double($0) }.filter(\.isFinite)
                let before = times.count >= 2 ? Schedule(nextStart: times[0], heldUntil: times[1]) : remembered
                let after = apply(to: before)
                lseek(file.number, 0, SEEK_SET)
                try file.write("\(after.nextStart) \(after.heldUntil) ")
                return before
            }
        } catch {
            // In a read-only home this process can still pace itself.
            _ = apply(to: remembered)
            return remembered
        }
    }
}
