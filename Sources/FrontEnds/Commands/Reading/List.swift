import Actions
import AggKit
import Host
import Model
import Platform
import Preferences
import Rendering
import Support

/// The options that choose and order the rows of a list, which several commands share.
enum ListOptions {
    static let limit = Option("limit", "N", "Show N rows, whatever the `limit` setting says")
    static let all = Option("all", help: "Show all that is stored")
    static let page = Option("page", "N", "Show the Nth page of rows")
    static let unread = Option("unread", help: "Only unread items")
    static let saved = Option("saved", help: "Only saved items, the last saved first")
    static let tag = Option("tag", "TAG", "Only feeds with this tag", completion: .tags)
    static let since = Option("since", "TIME", "Only items newer than 12h, 2d, 3w… or a date")
    static let sort = Option("sort", oneOf: Selection.Order.self, "Interleaved, newest, oldest or by points")
    static let query = Option("where", "QUERY", "Only items that match a query")
    static let count = Option("count", help: "Print only how many items match, up to --limit")

    static let options = [limit, all, page, unread, saved, tag, since, sort, query, count, .json]

    static func request(_ scope: Selection.Scope, from call: Invocation) throws -> TimelineRequest {
        let arguments = call.arguments
        try arguments.allowOne(of: limit, all)
        try arguments.allowOne(of: page, all)
        let isUnlimited = arguments.has(all) || (arguments.has(count) && !arguments.has(limit))
        let rows = try arguments.number(limit) ?? call.host.settings[.limit]
        var selection = Selection(arguments.has(saved) ? .saved : scope, limit: isUnlimited ? nil : rows)
        selection.offset = ((try arguments.number(page) ?? 1) - 1) * rows
        selection.order = try arguments.choice(sort)
        selection.includesDropped = arguments.has(all)
        selection.conditions = try arguments.all(query).map(call.query)
        if arguments.has(unread) { selection.conditions.append(.marked(.unread)) }
        if let moment = try arguments.value(since, Moment.examples, Moment.init) {
            selection.conditions.append(.since(moment))
        }
        var request = TimelineRequest(selection)
        request.tags = arguments.all(tag)
        request.fetchesMorePages = arguments.has(limit) || arguments.has(page)
        return request
    }
}

extension Command {
    static let list = Command(
        name: "list", operands: "[FEED...]", count: .atLeast(0), completion: .feeds,
        summary: "Show the timeline, after fetching the feeds that are due",
        details: "This is what `agg` alone does. A FEED is an id, a name, a view or an address, and need not be "
            + "subscribed. After two seconds it prints, and slow feeds finish in the background.",
        options: ListOptions.options,
        examples: [
            "agg", "agg list hn:ask --limit 60", "agg --unread --since 2d", "agg list --unread --count --offline",
        ]
    ) { call in
        var request = try ListOptions.request(.subscriptions, from: call)
        request.names = call.operands
        let isFirstRun = call.host.timeline.isFirstRun
        let list = try await call.host.refresher.freshen(request, progress: call.console.progress("Fetching"))
        // This comes before printing, since a pipe that closes early ends the command.
        try await call.handOverFetching(after: list.report)
        let rowCount = try await call.print(list)
        for problem in try await call.host.filters.problems(withViewsAmong: call.operands) {
            call.console.warn(problem)
        }
        let report = list.report
        try await call.warnOfBackgroundRefreshes()
        try await call.handOverRuleActions(after: report)
        let hasStored = rowCount > 0 || report.failures.contains { $0.feed.state.fetchedAt != nil }
        if report.isOffline, hasStored {
            return call.console.warn(report.offlineWarning)
        }
        let status = call.conclude(report, hasOtherResults: rowCount > 0)
        if isFirstRun, let folder = call.host.newsboatImporter.usualFolder {
            call.console.hint(
                "Newsboat's files are in \(folder); `agg import --newsboat` brings your feeds and marks over.")
        }
        let isInteractive = call.console.isTerminal && !call.wantsJSON && !call.arguments.has(ListOptions.count)
        guard isInteractive else { return try status.throwUnlessDone() }
        if rowCount == 0, status == .done {
            call.console.hint(try await call.reason(forEmpty: list.selection))
        } else if isFirstRun, rowCount > 0 {
            call.console.hint(
                "Next: `agg comments REF`, `agg open REF`, `agg add example.org`, `agg tui` or `agg help`.")
        }
        if try await call.host.releaseNotes.takeUpgrade() { call.console.hint(WhatsNew.upgradeNotice) }
        try status.throwUnlessDone()
    }
}

extension Invocation {
    /// Prints the rows or their count, and returns the count.
    fileprivate func print(_ list: Refresher.FreshList) async throws -> Int {
        guard !arguments.has(ListOptions.count) else {
            let count = try await host.timeline.count(list.selection)
            try console.print("\(count)\n")
            return count
        }
        let items = try await host.timeline.page(of: list.selection).items
        // Printing `[]` for a feed that failed would pass the failure off as an empty list.
        let hasOnlyFailures = list.report.succeeded == 0 && !(list.report.failures + list.report.heldBack).isEmpty
        if !items.isEmpty || !hasOnlyFailures { try print(items) }
        return items.count
    }

    fileprivate func reason(forEmpty selection: Selection) async throws -> String {
        if try await host.subscriptions.all().isEmpty { return "No subscriptions yet. Try `agg add example.org`." }
        let muted = try await host.timeline.mutedCount(in: selection)
        guard muted > 0 else { return "Nothing to show." }
        return "Your mutes hide \(muted.counting("item")) here. `agg mute` lists them."
    }
}
