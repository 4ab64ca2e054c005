import Actions
import AggKit
import Host
import Model
import Rendering

extension Command {
    private static let failing = Option("failing", help: "Only feeds whose last fetch failed")

    static let feeds = Command(
        name: "feeds", summary: "List subscriptions with their health", options: [ListOptions.tag, failing, .json],
        examples: ["agg feeds", "agg feeds --failing", "agg feeds --tag blogs --json"]
    ) { call in
        let all = try await call.host.subscriptions.all(tagged: call.arguments.all(ListOptions.tag))
        let feeds = call.arguments.has(failing) ? all.filter { $0.state.error != nil } : all
        let unreadRows = try await call.host.places.unreadRows(of: feeds)
        if call.wantsJSON {
            let rows = try feeds.map { feed in
                let headers = try call.host.subscriptions.headerNames(of: feed)
                return JSON(feed).adding([("unread_listed", JSON(unreadRows[feed.key])), ("headers", JSON(headers))])
            }
            try call.console.print(.array(rows))
        } else if feeds.isEmpty {
            call.console.hint(all.isEmpty ? "No subscriptions yet. Try `agg add example.org`." : all.noFailureNotice)
        } else {
            try call.print(feeds.sortedByTitle, unreadRows: unreadRows)
            if call.arguments.has(failing), let notice = all.unknownHealthNotice { call.console.hint(notice) }
        }
    }

    static let remove = Command(
        name: "remove", operands: "FEED...", count: .atLeast(1), completion: .feeds,
        summary: "Unsubscribe from a feed, or remove a view; saved items stay",
        details: "A feed of a connected account is removed there too. If it has stars there, you are asked first.",
        options: [.yes],
        examples: ["agg remove hn:top", "agg remove 'A Blog'"]
    ) { call in
        let views = try await call.host.filters.views().map(\.name)
        if call.operands.count == 1, views.contains(call.operands[0]) {
            try await call.perform(.removeView(call.operands[0]))
            return
        }
        let keys = try await call.host.subscriptions.named(call.operands).map(\.key)
        if let question = try await call.perform(.unsubscribe(keys)).question {
            try call.requireConsent(to: question)
            try await call.perform(.unsubscribe(keys, isConfirmed: true))
        }
    }
}

extension Invocation {
    /// Prints the feeds as a table. Errors are a column in a pipe, but on a terminal follow it, where they have room.
    fileprivate func print(_ feeds: [Feed], unreadRows: [FeedKey: Int]) throws {
        let rows = feeds.map { feed in
            let unread = unreadRows[feed.key, default: 0]
            let hasUnread = unread > 0
            let cells = [
                Line(feed.title, hasUnread ? .strong : .plain),
                Line("\(unread) unread", hasUnread ? .accent : .muted),
                Self.health(of: feed, showsPrivacy: console.isTerminal),
                Line(feed.options.tags.joined(separator: ", "), .link),
                Line(feed.maskedAddress, .muted),
            ]
            return console.isTerminal ? cells : cells + [Line(feed.state.error ?? "")]
        }
        try console.table(rows, rightAligned: [1])
        for feed in feeds where console.isTerminal {
            if let error = feed.state.error { console.report(AggError(.failed, error), about: feed.title) }
        }
    }

    private static func health(of feed: Feed, showsPrivacy: Bool) -> Line {
        guard feed.isEnabled else { return Line("off", .warning) }
        let style: Style =
            switch feed.state.status {
            case .ok: .good
            case .new: .muted
            case .failing, .gone: .bad
            }
        let remarks = (feed.options.isHidden ? ", hidden" : "") + (showsPrivacy && feed.isPrivate ? ", private" : "")
        return Line(feed.state.status.rawValue, style) + Line(remarks, .muted)
    }
}
