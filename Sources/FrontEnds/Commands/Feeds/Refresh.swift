import Actions
import AggKit
import Host
import Model

extension Command {
    private static let force = Option("force", help: "Fetch feeds that are not yet due too")
    private static let timeout = Option("timeout", "SECONDS", "Allow each feed this long, from when its request starts")
    private static let finishing = Option("finish", help: "Quietly finish what a list could not wait for")

    static let refresh = Command(
        name: "refresh", operands: "[FEED...]", count: .atLeast(0), completion: .feeds,
        summary: "Fetch the feeds that are due",
        details: "Even when forced, requests are conditional and a server's Retry-After is honoured. "
            + "It ends when the rules' downloads and programs have.",
        options: [force, timeout, ListOptions.tag, finishing, .json],
        examples: ["agg refresh", "agg refresh hn:top --force", "agg refresh --json"]
    ) { call in
        guard !call.arguments.has(finishing) else {
            for option in [force, timeout, ListOptions.tag, .json] {
                try call.arguments.allowOne(of: finishing, option)
            }
            return try await call.finishAbandonedFetches()
        }
        let seconds = try call.arguments.value(timeout, "a number of seconds") {
            Double($0).flatMap { $0 > 0 && $0 <= 86_400 ? $0 : nil }
        }
        try await call.warnOfBackgroundRefreshes()
        let report = try await call.host.refresher.refresh(
            names: call.operands, tags: call.arguments.all(ListOptions.tag), isForced: call.arguments.has(force),
            timeout: seconds, progress: call.console.progress("Fetching"))
        let hasOtherResults = !report.isOnlyOfNamedFeeds && !report.isOffline
        let status = call.conclude(report, hasOtherResults: hasOtherResults)
        if call.wantsJSON { try await call.printNews(of: report, hasOtherResults: hasOtherResults) }
        call.console.say(report.summary(isOffline: call.host.isOffline))
        if report.isIdle, !call.host.isOffline, !call.arguments.has(force) {
            call.console.hint("--force fetches feeds that are not due too.")
        }
        try await call.handOverFetching(after: report)
        call.console.tell(try await QueryChanges(host: call.host).faults())
        if !call.host.isOffline {
            try await call.performRuleActions()
            try await call.warnOfRuleFailures()
        }
        try status.throwUnlessDone()
    }
}

extension Invocation {
    /// Runs `--finish`. Nobody reads a background process's output, so problems are stored for a later command.
    fileprivate func finishAbandonedFetches() async throws {
        guard operands.isEmpty else { throw command.misuse("--finish takes no FEED.") }
        if try await host.refreshWorker.run() != nil { try await host.ruleActions.handOver(timeout: 0) }
    }

    fileprivate func printNews(of report: RefreshReport, hasOtherResults: Bool) async throws {
        let items = try await host.timeline.newItems(in: report)
        let failures = report.failures(hasOtherResults: hasOtherResults).map { failure -> JSON in
            ["feed": JSON(failure.feed.key), "error": JSON(failure.error.problem)]
        }
        try console.print(["new": .array(items.map { JSON($0) }), "failed": .array(failures)] as JSON)
    }
}
