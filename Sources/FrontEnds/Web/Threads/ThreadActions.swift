import AggKit
import HTTPServer
import Host
import Model

/// Voting, watching, and keeping one's place in a thread.
struct ThreadActions: Handlers {
    static let routes = [
        post("item/*/vote", vote),
        post("item/*/watch", watch),
        post("item/*/position", keepPosition),
    ]

    let visit: Visit

    private var host: Aggregator { visit.host }

    private func vote() async throws -> Answer {
        try await host.votes.setUpvoted(visit.wantsOn(), on: visit.target())
        return .done(Outcome())
    }

    private func watch() async throws -> Answer {
        guard try visit.wantsOn() else {
            _ = try await host.watches.unwatch(visit.target())
            return .done(Outcome("No longer watching this thread."))
        }
        _ = try await host.watches.watch(visit.target())
        return .done(Outcome("Watching this thread for new comments."))
    }

    private func keepPosition() async throws -> Answer {
        var position = ThreadPosition()
        position.top = visit["top"].map { ItemKey($0) }
        position.selected = visit["selected"].map { ItemKey($0) }
        position.folded = Set(visit.fields.values(of: "folded").map { ItemKey($0) })
        position.unfolded = Set(visit.fields.values(of: "unfolded").map { ItemKey($0) })
        try await host.threads.remember(position, in: visit.target().key)
        return .done(Outcome())
    }
}
