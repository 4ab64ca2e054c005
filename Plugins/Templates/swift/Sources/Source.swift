import PluginKit

/// Build with `swift build`, then try `agg plugin check .build/debug/agg-source-plugin-name`.
struct Source: ThreadSource {
    let descriptor = SourceDescriptor(name: "plugin-name", title: "plugin-name", feeds: ["sample"])

    /// For a real site, decode its API: `let posts: [Post] = try await context.http.json(from: url)`.
    func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        guard request.feed == "sample" else {
            throw AggError(.notFound, "There is no feed `\(request.feed)`.", remedy: "Try plugin-name:sample.")
        }
        return Page(title: "plugin-name sample", items: samples)
    }

    func thread(_ request: ThreadRequest, in context: SourceContext) async throws -> Discussion {
        guard let item = samples.first(where: { $0.id == request.id }) else {
            throw AggError(.notFound, "There is no item `\(request.id)`.")
        }
        let comments = [
            Comment(id: "\(item.id)-a", author: "ann", body: .text("A comment.")),
            Comment(id: "\(item.id)-b", parent: "\(item.id)-a", author: "bo", body: .markdown("A *reply*.")),
        ]
        return Discussion(item: item, comments: comments)
    }

    private let samples = [
        Item(id: "1", title: "Your plugin works", url: "https://example.org/1", comments: 2),
        Item(id: "2", title: "Now make it fetch something", url: "https://example.org/2", comments: 2),
    ]
}
