import AggKit
import Host
import Hypertext
import Model
import Support

/// Refreshing lists, and choosing how they are shown.
struct ListActions: Handlers {
    static let routes = [
        post("refresh", refresh),
        post("older", fetchOlder),
        post("unread-only", setUnreadOnly),
        post("order", setOrder),
        post("hide-read-feeds", setHidesReadFeeds),
        post("folder", setFolderOpen),
        get("search/site", searchUsualSite),
    ]

    /// More would not fit a notice, so they wait for the next refresh.
    private static let mostWarningsTold = 5

    let visit: Visit

    private var host: Aggregator { visit.host }

    private func refresh() async throws -> Answer {
        guard !host.isOffline else { throw AggError.offline }
        let place = try visit.requiredPlace()
        // Showing the inbox is what fetches it.
        guard place != .inbox else { return .done(Outcome(stale: [.list])) }
        let report = try await host.refresher.refresh(place, isForced: true)
        try await host.untoldWarnings.keep(from: report)
        try await host.ruleActions.handOver(patience: 0)
        guard !report.isOffline else { throw AggError(.unreachable, "The server cannot reach the network.") }
        let warnings = try await host.untoldWarnings.take(atMost: Self.mostWarningsTold)
        return .done(Outcome(Self.summary(of: report, warnings: warnings), stale: [.list]))
    }

    private func fetchOlder() async throws -> Answer {
        guard !host.isOffline else { throw AggError.offline }
        let report = try await host.refresher.fetchMore(for: visit.requiredPlace())
        if let failure = report.failures.first { throw failure.error }
        return .done(Outcome(report.succeeded > 0 ? nil : "There are no older stories.", stale: [.end]))
    }

    private func setUnreadOnly() async throws -> Answer {
        try await remember(outdating: [.list]) { $0.isUnreadOnly = try visit.wantsOn() }
    }

    private func setOrder() async throws -> Answer {
        guard let order = Selection.Order(rawValue: try visit.required("order")) else {
            throw AggError.incompleteForm(lacking: "order")
        }
        return try await remember(outdating: [.list, .places]) { $0.order = order == .mix ? nil : order }
    }

    private func setHidesReadFeeds() async throws -> Answer {
        try await remember(outdating: [.places]) { $0.hidesReadFeeds = try visit.wantsOn() }
    }

    private func setFolderOpen() async throws -> Answer {
        let folder = try visit.required("name")
        return try await remember(outdating: [.places]) { memory in
            if try visit.wantsOn() { memory.openFolders.insert(folder) } else { memory.openFolders.remove(folder) }
        }
    }

    private func searchUsualSite() throws -> Answer {
        let source = try host.sources.registry.name(nil, orUsualFor: .search)
        return .redirect(Place.searched(SiteSearch(source: source)).address)
    }

    private func remember(outdating stale: [Outcome.Part], _ change: (inout ReaderMemory) throws -> Void) async throws
        -> Answer
    {
        let earlier = try await host.places.memory()
        var memory = earlier
        try change(&memory)
        try await host.places.remember(memory, after: earlier)
        return .done(Outcome(stale: stale))
    }

    private static func summary(of report: RefreshReport, warnings: [String]) -> String {
        var sentences = [report.newItems.counting("new item") + "."]
        let failures = report.failures + report.heldBack
        if let first = failures.first { sentences.append("\(first.feed.title): \(first.error.problem)") }
        if failures.count > 1 { sentences.append("\((failures.count - 1).counting("other feed")) failed too.") }
        if let problem = report.problems.first { sentences.append(problem.advisedForWeb.description) }
        sentences += report.backlogNotices.prefix(1)
        sentences += warnings.filter { !sentences.contains($0) }
        return sentences.joined(separator: " ")
    }
}
