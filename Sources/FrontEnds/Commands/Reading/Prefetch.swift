import AggKit
import OldHost
import OldLibrary
import Support

extension Command {
    private static let most = Option("limit", "N", "Stop after the first N unread stories, instead of 200")

    private static let everything = Option("all", help: "Take every unread story")

    static let prefetch = Command(
        name: "prefetch", operands: "[FEED...]", count: .atLeast(0), completion: .feeds,
        summary: "Store the articles and threads of unread stories, for reading offline",
        options: [most, everything, ListOptions.tag], examples: ["agg prefetch", "agg prefetch hn:top --limit 30"]
    ) { call in
        let limit = call.arguments.has(everything) ? nil : try call.arguments.number(most) ?? 200
        var request = TimelineRequest(Selection(.subscriptions, limit: limit))
        (request.names, request.tags) = (call.operands, call.arguments.all(ListOptions.tag))
        request.selection.conditions = [.marked(.unread)]
        let (selection, refresh) = try await call.host.prepare(request, progress: call.console.progress("Fetching"))
        let status = call.conclude(refresh, hasOtherResults: true)
        let report = try await call.host.prefetch(selection, progress: call.console.progress("Storing"))
        for (item, error) in report.failures { call.console.warn("\(item.title.shortened(to: 40)): \(error.problem)") }
        let rest = report.remaining > 0 ? " \(report.remaining) more are unread; --all takes them too." : ""
        call.console.say(
            "Stored \(report.articles.counting("article")) and \(report.threads.counting("thread")).\(rest)")
        // A page that has no article is nobody's fault, and trying again would not help.
        return report.failures.contains { $0.error.kind != .unreadable } ? .partial : status
    }
}
