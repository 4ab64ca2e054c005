import AggKit
import FoundationEssentials
import GoogleReader
import Host
import Model

/// An app's marks and stars.
struct MarkCalls {
    let call: Call

    private var host: Aggregator { call.host }

    /// Labels on items and states that mean nothing here are passed over, as are items that have been pruned.
    func editTags() async throws {
        let keys = try await host.streams.keys(of: call.refs())
        let added = Set(call.values(of: "a").compactMap(StreamName.init))
        let removed = Set(call.values(of: "r").compactMap(StreamName.init))
        if removed.contains(.state(.read)) { try await host.marks.mirror(.unread, on: keys) }
        if added.contains(.state(.read)) { try await host.marks.mirror(.read, on: keys) }
        if removed.contains(.state(.starred)) { try await host.marks.mirror(.unsaved, on: keys) }
        if added.contains(.state(.starred)) { try await host.marks.mirror(.saved, on: keys) }
    }

    /// What was stored after the time that the app names stays unread, since the app has not shown it.
    func readAll() async throws {
        var request = try await StreamCalls(call: call).request(for: call.required("s"))
        guard request.isRead != true else { return }
        request.isRead = false
        if let stamp = try call.number("ts"), stamp > 0 {
            request.storedThrough = try await host.streams.storingTime(meantBy: Self.time(of: stamp))
        }
        let refs = try await host.streams.positions(request).map(\.ref)
        try await host.marks.set(.read, on: host.streams.keys(of: refs))
    }

    /// Apps send seconds, milliseconds or microseconds. No time in seconds has twelve digits.
    private static func time(of stamp: Int) -> Date {
        var seconds = stamp
        while seconds >= 100_000_000_000 { seconds /= 1000 }
        return Date(unixTime: seconds)
    }
}
