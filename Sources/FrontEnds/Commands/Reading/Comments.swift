import AggKit
import Host
import Model
import Support

extension Command {
    private static let new = Option("new", help: "Only comments since your last visit, with their ancestors")
    private static let depth = Option("depth", "N", "Only the first N levels")
    private static let by = Option("by", "NAME", "Only this person's comments, with their ancestors")
    private static let op = Option("op", help: "Only the comments of the story's author, with their ancestors")
    private static let muted = Option("muted", help: "Also print the text of muted people's comments")

    static let comments = Command(
        name: "comments", operands: "ITEM", count: 1...1, summary: "Show an item's thread",
        details: "For a blog post, this is the thread in which it is discussed. Threads are kept for --offline.",
        options: [new, depth, by, op, muted, .json],
        examples: [
            "agg comments c22", "agg comments hn:8863 --new", "agg comments c22 --depth 1", "agg comments c22 --by pg",
        ]
    ) { call in
        try call.arguments.allowOne(of: by, op)
        var filter = ThreadFilter(onlyNew: call.arguments.has(new), showsMuted: call.arguments.has(muted))
        filter.depth = try call.arguments.number(depth, from: 0).map { max($0, 1) }
        filter.author = call.arguments.has(op) ? .ofStory : call.arguments[by].map(ThreadFilter.Author.named)
        try await call.showThread(of: call.host.threads.discussion(named: call.operands[0]), filter: filter)
    }

    static let discuss = Command(
        name: "discuss", operands: "ITEM|URL", count: 1...1, summary: "List the discussions of an item or any link",
        details: "No site is asked about a private item, unless you give its link.",
        options: [.json], examples: ["agg discuss c22", "agg discuss https://example.org/post"]
    ) { call in
        let findings = try await findDiscussions(of: call.operands[0], on: call.host)
        for gap in findings.gaps { call.console.warn(gap) }
        if let refusal = findings.refusal { call.console.warn(refusal) }
        var found = findings.stories
        // Each copy of the story has its own row here, so no row lists the others.
        for index in found.indices where !call.wantsJSON { found[index].also = [] }
        try call.print(found)
        if found.isEmpty, findings.refusal == nil { call.console.hint("No discussion of that link was found.") }
    }

    private static func findDiscussions(of text: String, on host: Aggregator) async throws -> DiscussionLookup.Findings
    {
        let typedLink = WebAddress(pasted: text)?.description
        guard let target = try await host.itemResolver.findTarget(text) else {
            return try await host.threads.lookUp(typedLink ?? text)
        }
        let item = try await host.itemLoader.item(target)
        // Only typing the item's own link lets other sites be asked about a private item. A thread's address does not.
        guard let typedLink, typedLink.linkKey == item.item.url?.linkKey else {
            return try await host.threads.lookUp(linkOf: item)
        }
        return try await host.threads.lookUp(typedLink)
    }
}
