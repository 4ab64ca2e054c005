import AggKit
import FoundationEssentials
import GoogleReader
import HTTPServer
import Host
import Hypertext
import Model
import Support

/// Writes items for an app, as JSON or as Atom.
struct ItemSerializer {
    private struct Contents: Encodable {
        let id: String
        let updated: Int
        let continuation: String?
    }

    /// How many items each core reads and writes at a time. It bounds the memory used besides the answer.
    static let batchSize = 64
    private static let batchesAtOnce = 4

    let call: APICall

    func json(of refs: [Ref], stream: String?, continuation: String?) async throws -> ServerResponse {
        let contents = Contents(
            id: stream ?? StreamName.state(.all).description, updated: call.host.clock.now.unixTime,
            continuation: continuation)
        let isForAgg = call.isFromAgg
        let items = try await written(refs) { [bodies = call.bodies] item, story in
            let text = isForAgg ? Array(#""""#.utf8) : try bodies.json(of: story)
            return Array(try item.jsonText().utf8.dropLast()) + Array(#","summary":{"content":"#.utf8) + text
                + "}},".utf8
        }
        var json = Array(try contents.jsonText().utf8.dropLast()) + #","items":["#.utf8
        json.reserveCapacity(items.reduce(json.count + 2) { $0 + $1.count })
        for item in items { json += item }
        if !items.isEmpty { json.removeLast() }
        json += "]}".utf8
        return ServerResponse(json, type: "application/json; charset=utf-8")
    }

    func atom(of refs: [Ref], stream: String?, continuation: String?) async throws -> ServerResponse {
        let name = stream ?? StreamName.state(.all).description
        var title = name
        if case .feed(let feed)? = StreamName(name) {
            title = try await call.host.streams.feeds().named(feed)?.feed.titleForApps ?? name
        }
        var xml = Array(
            AtomText.head(id: name, title: title, updated: call.host.clock.now, continuation: continuation).utf8)
        let entries = try await written(refs) { [bodies = call.bodies] item, story in
            Array(AtomText.entry(item, text: bodies.html(of: story).text).utf8)
        }
        for entry in entries { xml += entry }
        xml += AtomText.foot.utf8
        return ServerResponse(xml, type: "application/atom+xml; charset=utf-8")
    }

    private func written(_ refs: [Ref], by write: @escaping @Sendable (AppItem, StoredItem) throws -> [UInt8])
        async throws
        -> [[UInt8]]
    {
        let call = call
        let batches = try await refs.batches(of: Self.batchSize).concurrentMap(width: Self.batchesAtOnce) { batch in
            try await call.host.streams.entries(at: batch).map { entry in
                try write(AppItem(entry, for: call), entry.story)
            }
        }
        return Array(batches.joined())
    }
}
