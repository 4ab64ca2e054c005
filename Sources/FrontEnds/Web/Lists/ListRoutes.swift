import Actions
import AggKit
import Host
import Hypertext
import Model
import Support

/// Refreshing lists, and choosing how they are shown.
struct ListRoutes: Handlers {
    static let routes = [
        post("refresh", refresh),
        post("older", fetchOlder),
        post("unread-only", setUnreadOnly),
        post("order", setOrder),
        post("dismiss-welcome", dismissWelcome),
        post("hide-read-feeds", setHidesReadFeeds),
        post("folder", setFolderOpen),
        get("search/site", searchUsualSite),
    ]

    let context: RequestContext

    private func refresh() async throws -> RouteResult {
        guard !host.isOffline else { throw AggError.offline }
        let place = try context.requiredPlace()
        // Showing the inbox is what fetches it.
        guard place != .inbox else { return .done(PageUpdate(stale: [.list])) }
        return .done(PageUpdate(try await Refreshes(host: host).refresh(place, isAskedFor: true)))
    }

    private func fetchOlder() async throws -> RouteResult {
        guard !host.isOffline else { throw AggError.offline }
        let fetched = try await ListLoader(host: host).fetch(context.requiredPlace(), page: 1)
        return .done(PageUpdate(fetched.hasMore ? nil : "There are no older items.", stale: [.end]))
    }

    private func setUnreadOnly() async throws -> RouteResult {
        try await context.choose(outdating: [.list]) { $0.isUnreadOnly = try context.wantsOn() }
    }

    private func setOrder() async throws -> RouteResult {
        guard let order = Selection.Order(rawValue: try context.required("order")) else {
            throw AggError.incompleteForm(lacking: "order")
        }
        return try await context.choose(outdating: [.list, .places]) { $0.order = order }
    }

    private func dismissWelcome() async throws -> RouteResult {
        try await context.choose(outdating: [.list]) { $0.showsWelcome = false }
    }

    private func setHidesReadFeeds() async throws -> RouteResult {
        try await remember(outdating: [.places]) { $0.hidesReadFeeds = try context.wantsOn() }
    }

    private func setFolderOpen() async throws -> RouteResult {
        let folder = try context.required("name")
        return try await remember(outdating: [.places]) { uiState in
            if try context.wantsOn() { uiState.openFolders.insert(folder) } else { uiState.openFolders.remove(folder) }
        }
    }

    private func searchUsualSite() throws -> RouteResult {
        let source = try host.sources.registry.name(nil, orUsualFor: .search)
        return .redirect(Place.searched(SiteSearch(source: source)).address)
    }

    private func remember(outdating stale: [PageUpdate.Part], _ change: (inout UIState) throws -> Void)
        async throws
        -> RouteResult
    {
        let earlier = try await host.places.uiState()
        var uiState = earlier
        try change(&uiState)
        try await host.places.remember(uiState, after: earlier)
        return .done(PageUpdate(stale: stale))
    }
}
