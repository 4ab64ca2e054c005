import AggKit
import FoundationEssentials

/// When a host was last asked, and until when it has asked to be left alone. Times are in Unix seconds.
struct HostSchedule {
    enum Turn {
        case now
        case after(seconds: Double)
        case held(until: Date)
    }

    private static let longestHold = 86_400.0
    /// Absorbs rounding, which would otherwise leave waits too short to move a clock.
    private static let tolerance = 0.001

    private var lastStart = 0.0
    private var heldUntil = 0.0

    init() {}

    init?(text: String) {
        let times = text.split(separator: " ").compactMap { Double($0) }.filter(\.isFinite)
        guard times.count >= 2 else { return nil }
        lastStart = times[0]
        heldUntil = times[1]
    }

    /// The final space parts it from what is left of a longer text that it overwrites.
    var text: String { "\(lastStart) \(heldUntil) " }

    /// Starts a request if `pace` seconds have passed since the last one, and otherwise says what it waits for.
    mutating func takeTurn(pace: Double, at date: Date) -> Turn {
        let now = date.timeIntervalSince1970
        correctForWrongClock(now: now)
        if heldUntil > now + Self.tolerance { return .held(until: Date(timeIntervalSince1970: heldUntil)) }
        let wait = lastStart + pace - now
        if wait > Self.tolerance { return .after(seconds: wait) }
        lastStart = now
        return .now
    }

    mutating func hold(until end: Date, at date: Date) {
        heldUntil = min(end, date + Self.longestHold).timeIntervalSince1970
    }

    /// Times that nothing could have written by now were written while the clock was ahead.
    private mutating func correctForWrongClock(now: Double) {
        lastStart = min(lastStart, now)
        if heldUntil > now + Self.longestHold + Self.tolerance { heldUntil = 0 }
    }
}
