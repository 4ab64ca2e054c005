import AggKit
import Platform
import PluginHost
import StandIn

/// One of the shipped plugins behind its pipe, with a web of its own.
final class Service: Sendable {
    let web: Web
    let source: PluginSource

    init(_ name: String) async throws {
        web = try Web()
        source = try await PluginSource(starting: Sandbox.programs / (PluginCatalog.prefix + name))
    }

    deinit { web.stop() }

    /// Answers each path of `host` with its JSON, and says that the host runs `software`.
    func serve(_ host: String, running software: String = "", _ answers: [String: String]) {
        let nodeInfo = [
            "/.well-known/nodeinfo": #"{"links": [{"href": "https://\#(host)/nodeinfo"}]}"#,
            "/nodeinfo": #"{"software": {"name": "\#(software)"}}"#,
        ]
        web.serve(host) { request in
            let answer = answers[request.address.path] ?? nodeInfo[request.address.path]
            return answer.map { Response($0) } ?? Response(status: 404)
        }
    }

    func page(_ feed: String, cursor: String? = nil) async throws -> Page {
        try await source.page(PageRequest(feed: feed, cursor: cursor), in: web.context)
    }

    func thread(_ id: String) async throws -> Discussion {
        try await source.thread(ThreadRequest(id: id), in: web.context)
    }

    func feed(for text: String) async throws -> String? { try await source.feed(for: text, in: web.context) }

    func item(at link: String) async throws -> ItemLink? { try await source.item(at: link, in: web.context) }
}

/// A JSON object made of `"key": value` texts, leaving out the empty ones.
func object(_ fields: String...) -> String { "{" + fields.filter { !$0.isEmpty }.joined(separator: ", ") + "}" }

func array(_ values: [String]) -> String { "[" + values.joined(separator: ", ") + "]" }

extension Item {
    var html: String { body?.content ?? "" }
}
