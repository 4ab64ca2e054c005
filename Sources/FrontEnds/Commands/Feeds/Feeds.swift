import AggKit
import OldHost
import OldLibrary
import Rendering
import Support

extension Command {
    private static let untag = Option("untag", "TAG", "Remove a tag", completion: .tags)
    private static let ownText = Option("no-full-text", help: "Show the feed's own text by default")
    private static let enable = Option("enable", help: "Fetch it; for an imported command, let it run")
    private static let disable = Option("disable", help: "Stop fetching it")

    private static let failing = Option("failing", help: "Only feeds whose last fetch failed")

    static let feeds = Command(
        name: "feeds", summary: "List subscriptions with their health", options: [ListOptions.tag, failing, .json],
        examples: ["agg feeds", "agg feeds --failing", "agg feeds --tag blogs --json"]
    ) { call in
        let all = try await call.host.subscriptions(tagged: call.arguments.all(ListOptions.tag))
        let feeds = all.filter { $0.error != nil || !call.arguments.has(failing) }
        if call.wantsJSON {
            try call.console.print(.array(feeds.map(JSON.init)))
        } else if feeds.isEmpty {
            call.console.hint(all.isEmpty ? "No subscriptions yet. Try `agg add example.org`." : "None is failing.")
        } else {
            let sorted = feeds.sorted { $0.title.lowercased() < $1.title.lowercased() }
            let rows = sorted.map { feed in
                let style: Style = [.ok: .good, .new: .muted][feed.status] ?? .bad
                return [
                    Line(feed.title, feed.unread > 0 ? .strong : .plain),
                    Line("\(feed.unread) unread", feed.unread > 0 ? .accent : .muted),
                    feed.isEnabled ? Line(feed.status.rawValue, style) : Line("off", .warning),
                    Line(feed.tags.joined(separator: ", "), .link), Line(feed.address.withoutCredentials, .muted),
                ] + (call.console.isTerminal ? [] : [Line(feed.error ?? "")])
            }
            try call.console.table(rows, rightAligned: [1])
            for feed in sorted where call.console.isTerminal {
                if let error = feed.error { call.console.report(AggError(.failed, error), about: feed.title) }
            }
        }
        return .done
    }

    static let remove = Command(
        name: "remove", operands: "FEED...", count: .atLeast(1), completion: .feeds,
        summary: "Unsubscribe; bookmarks stay",
        examples: ["agg remove hn:top", "agg remove 'A Blog'"]
    ) { call in
        if call.operands.count == 1, try await call.library.view(named: call.operands[0]) != nil {
            return try await call.withdraw(.view, call.operands[0])
        }
        var feeds: [Feed] = []
        for text in call.operands { feeds.append(try await call.host.subscription(text)) }
        try await call.library.unsubscribe(feeds)
        call.console.say("Unsubscribed from \(feeds.map(\.title).joined(separator: ", ")). `agg undo` reverses it.")
        return .done
    }

    static let edit = Command(
        name: "edit", operands: "FEED", count: 1...1, completion: .feeds,
        summary: "Change a subscription's name, tags or options",
        options: [.name, .tag, untag, .fullText, ownText, enable, disable],
        examples: ["agg edit example.org --name Example --tag blogs", "agg edit Example --full-text"]
    ) { call in
        let arguments = call.arguments
        try arguments.allowOne(of: .fullText, ownText)
        try arguments.allowOne(of: enable, disable)
        guard call.command.options.contains(where: arguments.has) else {
            throw call.command.misuse("Say what to change.")
        }
        var feed = try await call.host.subscription(call.operands[0])
        feed.rename(arguments[.name], addingTags: arguments.all(.tag))
        feed.tags.removeAll { arguments.all(untag).map { $0.lowercased() }.contains($0.lowercased()) }
        feed.wantsFullText = arguments.has(.fullText) || (feed.wantsFullText && !arguments.has(ownText))
        feed.isEnabled = arguments.has(enable) || (feed.isEnabled && !arguments.has(disable))
        try await call.library.subscribe([feed])
        call.console.say("Changed \(feed.title).")
        for problem in try await call.library.brokenQueries() { call.console.warn(problem.description) }
        return .done
    }
}
