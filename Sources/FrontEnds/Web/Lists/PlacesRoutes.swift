import AggKit
import HTTPServer
import Host
import Model

/// What the sidebar's scripts ask for, besides the pane itself.
struct PlacesRoutes: Handlers {
    static let routes = [get("places/news", news), get("places/icon", icon)]

    let context: RequestContext

    /// What is new in the inbox and in watched threads. A phone asks this while its sidebar is out of sight.
    private func news() async throws -> RouteResult {
        .response(try ServerResponse(json: ["news": try await host.places.conversationRows().newsSummary ?? ""]))
    }

    /// The icon of a subscription's site. A signed address for each of 1,000 feeds would make the sidebar far larger.
    private func icon() async throws -> RouteResult {
        let key = try await host.subscriptions.key(named: context.required("id"))
        let feed = try await host.subscriptions.subscriptions([key])[0]
        guard let order = context.links.iconOrder(ofSiteOf: feed.site, namedBy: key) else { throw AggError.noSuchPage }
        return .response(try await PictureFiles(context: context).response(to: order))
    }
}
