import AggKit
import FoundationEssentials
import Glibc
import Platform
import Support

/// Spaces out the requests that have a pace. Those without one never come here.
///
/// The schedule of a paced host lives in a small file, so a script that runs `agg` in a loop keeps the pace too.
actor Pacer {
    private let executor = BlockingExecutor()
    private let folder: Path
    private let clock: any WallClock
    /// What stands in for a file that cannot be used.
    private var remembered: [String: HostSchedule] = [:]

    nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    init(folder: Path, clock: any WallClock) {
        self.folder = folder
        self.clock = clock
    }

    /// Returns `pace` seconds after the last paced request to `host`, or throws if the host has asked for a pause.
    func waitForTurn(at host: String, pace: Double) async throws {
        while true {
            // The clock is read under the lock, or another process's start could seem to lie in the future.
            let turn = update(host) { $0.takeTurn(pace: pace, at: clock.now) }
            switch turn {
            case .now: return
            case .after(let seconds): try await clock.sleep(seconds: seconds)
            case .held(let end): throw throttled(by: host, until: end)
            }
        }
    }

    /// Keeps the paced requests of every process away from `host` for as long as `response` asks, a day at most.
    nonisolated func heed(_ response: HTTPResponse, from host: String) async {
        guard response.status >= 400, let end = response.retryDate(receivedAt: clock.now) else { return }
        await hold(host, until: end)
    }

    private func hold(_ host: String, until end: Date) {
        update(host) { $0.hold(until: end, at: clock.now) }
    }

    private func update<Value>(_ host: String, _ change: (inout HostSchedule) -> Value) -> Value {
        var schedule = remembered[host] ?? HostSchedule()
        var value: Value?
        // With a read-only home or a full disk, this process can still pace itself.
        try? (folder / host).withLock { file in
            let text = String(decoding: try file.readChunk(), as: UTF8.self)
            schedule = HostSchedule(text: text) ?? schedule
            value = change(&schedule)
            lseek(file.number, 0, SEEK_SET)
            try file.write(schedule.text)
        }
        let result = value ?? change(&schedule)
        remembered[host] = schedule
        return result
    }

    /// Counts the minutes here, since ``AggError/throttled(by:status:until:)`` would read the machine's clock.
    private func throttled(by host: String, until end: Date) -> AggError {
        let minutes = Int((end.timeIntervalSince(clock.now) / 60).rounded(.up))
        var error = AggError.throttled(by: host, until: nil)
        error.remedy = "It asks for a pause of \(max(minutes, 1)) min."
        error.retryDate = end
        return error
    }
}
