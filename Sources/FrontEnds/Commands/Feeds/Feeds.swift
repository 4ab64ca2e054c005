import AggKit
import Host
import Model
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
        let all = try await call.host.subscriptions.all(tagged: call.arguments.all(ListOptions.tag))
        let feeds = call.arguments.has(failing) ? all.filter { $0.state.error != nil } : all
        if call.wantsJSON {
            try call.console.print(.array(feeds.map(JSON.init)))
        } else if feeds.isEmpty {
            call.console.hint(all.isEmpty ? "No subscriptions yet. Try `agg add example.org`." : "None is failing.")
        } else {
            try call.print(feeds.sorted { $0.title.lowercased() < $1.title.lowercased() })
        }
        return .done
    }

    static let remove = Command(
        name: "remove", operands: "FEED...", count: .atLeast(1), completion: .feeds,
        summary: "Unsubscribe; bookmarks stay",
        examples: ["agg remove hn:top", "agg remove 'A Blog'"]
    ) { call in
        guard let removal = try await call.host.subscriptions.removeViewOrFeeds(call.operands) else {
            call.console.say("Removed the view `\(call.operands[0])`.")
            return .done
        }
        let titles = removal.feeds.map(\.title).joined(separator: ", ")
        call.console.say("Unsubscribed from \(titles).", offering: removal.undo)
        return .done
    }

    static let edit = Command(
        name: "edit", operands: "FEED", count: 1...1, completion: .feeds,
        summary: "Change a subscription's name, tags or options",
        options: [.name, .tag, untag, .fullText, ownText, enable, disable],
        examples: ["agg edit example.org --name Example --tag blogs", "agg edit Example --full-text"]
    ) { call in
        let arguments = call.arguments
        let edit = FeedEdit(
            name: arguments[.name], addedTags: arguments.all(.tag), removedTags: arguments.all(untag),
            wantsFullText: try arguments.switchState(on: .fullText, off: ownText),
            isEnabled: try arguments.switchState(on: enable, off: disable))
        guard edit != FeedEdit() else { throw call.command.misuse("Say what to change.") }
        let feed = try await call.host.subscriptions.edit(call.operands[0], edit)
        call.console.say("Changed \(feed.title).")
        for problem in try await call.host.filters.problems() { call.console.warn(problem) }
        return .done
    }
}

extension Invocation {
    /// On a terminal the errors follow the table, where they have room.
    fileprivate func print(_ feeds: [Feed]) throws {
        let rows = feeds.map { feed in
            let hasUnread = feed.unread > 0
            let cells = [
                Line(feed.title, hasUnread ? .strong : .plain),
                Line("\(feed.unread) unread", hasUnread ? .accent : .muted),
                Self.health(of: feed), Line(feed.options.tags.joined(separator: ", "), .link),
                Line(feed.address.description, .muted),
            ]
            return console.isTerminal ? cells : cells + [Line(feed.state.error ?? "")]
        }
        try console.table(rows, rightAligned: [1])
        for feed in feeds where console.isTerminal {
            if let error = feed.state.error { console.report(AggError(.failed, error), about: feed.title) }
        }
    }

    private static func health(of feed: Feed) -> Line {
        guard feed.isEnabled else { return Line("off", .warning) }
        let style: Style =
            switch feed.state.status {
            case .ok: .good
            case .new: .muted
            case .failing, .gone: .bad
            }
        return Line(feed.state.status.rawValue, style)
    }
}
