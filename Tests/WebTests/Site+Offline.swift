import AggKit
import FoundationEssentials
import HTTPServer
import Support

/// The index as the service worker reads it.
struct ReceivedIndex: Decodable {
    struct Item: Decodable {
        let ref: String
        let version: String
        let marks: [String]
    }

    struct List: Decodable {
        let refs: [String]
    }

    let items: [Item]
    let lists: [String: List]
}

/// An item's copy as the service worker reads it.
struct ReceivedCopy: Decodable {
    struct Pane: Decodable {
        let side: String
        let html: String
        let isFinal: Bool
    }

    let row: String
    let panes: [Pane]
}

extension Site {
    func offlineIndex() async throws -> ReceivedIndex { try ReceivedIndex(json: await get("/offline/index").body) }

    func offlineCopies() async throws -> [ReceivedCopy] {
        let refs = try await offlineIndex().items.map(\.ref).joined(separator: ",")
        return try [ReceivedCopy](json: await get("/offline/items?refs=" + refs).body)
    }

    /// Sends a change as the script does once the server is back.
    @discardableResult
    func deliver(_ target: String, _ fields: KeyValuePairs<String, String> = [:], made: Date) async -> ServerResponse {
        let headers = ["agg-script": "1", "agg-made": String(Int(made.timeIntervalSince1970 * 1000))]
        let body = WebAddress.query(fields.map { ($0.key, $0.value) })
        return await send("POST", target, body: body, headers: headers)
    }
}
