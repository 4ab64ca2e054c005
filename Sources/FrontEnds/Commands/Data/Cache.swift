import Host
import Model
import Platform
import Rendering
import Support

extension Command {
    private enum Verb: String, CaseIterable {
        case size, clear
    }

    static let cache = Command(
        name: "cache", operands: "[clear]", count: 0...1, completion: .verbs(Verb.self),
        summary: "Show or clear the threads, articles, pictures and responses that are kept",
        details: "Clearing leaves items, marks, and the threads and articles of bookmarks and watched stories.",
        options: [.json],
        examples: ["agg cache", "agg cache clear"]
    ) { call in
        if try call.verb(default: Verb.size) == .clear, let problem = try await call.host.upkeep.clearCache() {
            call.console.warn(problem)
        }
        let usage = try await call.host.upkeep.cacheUsage()
        let libraryBytes = call.host.home.library.status?.size ?? 0
        if call.wantsJSON {
            try call.console.print([
                "bytes": JSON(usage.bytes), "threads": JSON(usage.threads), "articles": JSON(usage.articles),
                "pictures": JSON(usage.pictures), "library_bytes": JSON(libraryBytes),
            ])
        } else {
            let contents =
                "\(usage.threads.counting("thread")), \(usage.articles.counting("article")) and "
                + usage.pictures.counting("picture")
            let cacheSize = StoryFormatter.size(bytes: usage.bytes)
            let librarySize = StoryFormatter.size(bytes: libraryBytes)
            try call.console.print("The cache holds \(cacheSize): \(contents). The whole library is \(librarySize).\n")
        }
        return .done
    }
}
