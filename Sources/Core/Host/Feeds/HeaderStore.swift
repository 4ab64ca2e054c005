import AggKit
import Library
import Model
import Platform
import Transport

/// The request headers of private feeds, in a file of their own that nothing exports or syncs.
struct HeaderStore: Sendable {
    private let file: JSONFile<PrivateHeaders>
    private let cached: CachedFile<[String: PrivateHeaders]>

    init(file path: Path) {
        file = JSONFile(file: path)
        cached = CachedFile(path) { path in
            do {
                return try JSONFile(file: path).read()
            } catch let error as AggError where error.kind == .unreadable {
                throw AggError(
                    .failed, "\(path) is damaged.", remedy: "Delete it, and give its feeds their headers again.")
            }
        }
    }

    /// The headers of a subscription, unless `address`, by default its own, is not on their origin.
    func headers(of feed: Feed, at address: FeedAddress? = nil) throws -> PrivateHeaders? {
        guard feed.isSubscribed, let site = (address ?? feed.address).site else { return nil }
        return try cached.read()[feed.key.description].flatMap { $0.apply(to: site) ? $0 : nil }
    }

    /// What the headers of `feed` would be at `address` after a change.
    func headers(of feed: Feed, at address: FeedAddress, adding added: [RequestHeader], removing removed: [String] = [])
        throws -> PrivateHeaders?
    {
        var fields = try headers(of: feed, at: address)?.fields ?? [:]
        func take(_ name: String) -> String? {
            fields.keys.first { $0.lowercased() == name.lowercased() }.flatMap { fields.removeValue(forKey: $0) }
        }
        for name in removed {
            try RequestHeader.check(name: name)
            let wasPresent = take(name) != nil
            if wasPresent { continue }
            let known = fields.isEmpty ? "It has none." : "It has \(fields.keys.sorted().joined(separator: ", "))."
            throw AggError(.notFound, "\(feed.title) has no header \(name).", remedy: known)
        }
        for header in added {
            _ = take(header.name)
            fields[header.name] = header.value
        }
        guard !fields.isEmpty else { return nil }
        guard let site = address.site, feed.server == nil else {
            throw AggError(
                .misuse, "Headers go only with a feed, a page or an API that agg fetches by its web address.",
                remedy: "For a source with accounts, log in instead.")
        }
        return PrivateHeaders(fields, for: site)
    }

    func set(_ headers: PrivateHeaders?, of key: FeedKey) throws {
        guard try cached.read()[key.description] != headers else { return }
        try file.set(headers, for: key.description)
    }

    /// Deletes those of feeds that have left their origin, or have been removed beyond the reach of undo.
    func dropUnused(in library: Library) async throws {
        // Headers are stored after their subscription, so in this order none that are new can seem unused.
        for (name, headers) in try cached.read() {
            let key = FeedKey(name)
            let isWanted = try await library.read { snapshot in
                guard let feed = try snapshot.feeds.feed(key), headers.apply(to: feed.address) else { return false }
                return try feed.isSubscribed || snapshot.canUndoRemoval(of: key)
            }
            if !isWanted { try set(nil, of: key) }
        }
    }
}

extension PrivateHeaders {
    /// Whether the feed at `address` is fetched from their origin.
    func apply(to address: FeedAddress) -> Bool { address.site.map(apply(to:)) == true }
}
