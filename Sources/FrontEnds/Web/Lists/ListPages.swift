import AccessControl
import AggKit
import HTTPServer
import Host
import Hypertext
import Model
import Preferences
import Support

/// The routes that show a list of items, and the sidebar as a page of its own.
struct ListPages: Handlers {
    static let routes =
        ["", "saved", "inbox", "watched", "history", "view", "tag", "feed", "search"].map { get($0, list) } + [
            get("places", places), get("browse", siteLists),
        ]

    /// Holds the list that was last shown. As a cookie, it is separate for each device.
    private static let lastPlaceCookie = "agg-place"
    private static let lastPlaceLifetime = 365 * 86_400

    let context: RequestContext

    private func list() async throws -> RouteResult {
        guard let place = try await Place(at: context.request.target, on: context.host) else {
            throw AggError.noSuchPage
        }
        // A folder or a feed names the next one with unread items, which a stale count may get wrong.
        let sidebar = try await WebSidebar(context: context, mayBeStale: !place.isFolderOrFeed)
        if place == .timeline, let last = try await placeToResume(), sidebar.count.row(for: last) != nil {
            return .redirect(last.address)
        }
        let page = await ListPageLoader(context: context, place: place, sidebar: sidebar).requestedPage()
        let html = ListSection(page: page, context: context).html
        var screen = PaneContent(pane: .list, title: page.title, html: html, place: place)
        if !place.isSearch {
            screen.cookies = [
                ResponseCookie(name: Self.lastPlaceCookie, value: place.address.text, seconds: Self.lastPlaceLifetime)
            ]
        }
        return .screen(screen)
    }

    private func places() async throws -> RouteResult {
        var sidebar = try await WebSidebar(context: context, mayBeStale: false)
        if context["name"]?.nonBlank != nil { sidebar.siteLists = await host.sources.registry.allSiteLists() }
        let pane = PlacesPane(sidebar, current: context.place ?? .timeline, sought: context["name"])
        return .screen(PaneContent(pane: .places, title: "Lists", html: pane.whole, place: context.place ?? .timeline))
    }

    private func siteLists() async -> RouteResult {
        let lists = await host.sources.registry.allSiteLists()
        return Sheet("Sites’ lists", in: context).screen {
            Prose.hint("Open any of these without subscribing.")
            for first in lists.distinct(by: \.source) {
                Sheet.section(first.site) {
                    HTML.div(.class("actions")) {
                        for list in lists where list.source == first.source {
                            Button(list.name).link(to: Place.feed(list.key).address)
                        }
                    }
                }
            }
        }
    }

    /// The list that was last shown, if the web reader is being opened anew, not reached by its link to the timeline.
    private func placeToResume() async throws -> Place? {
        let headers = context.request.headers
        let isOpening = headers["referer"] == nil && headers["sec-fetch-site"] != "same-origin" && !context.isFromScript
        guard isOpening, context.settings[.rememberFeed], let last = context.request.cookie(Self.lastPlaceCookie) else {
            return nil
        }
        let place = try await Place(at: RequestTarget(last.percentDecoded), on: context.host)
        return place == .timeline ? nil : place
    }
}

extension Place {
    var isFolderOrFeed: Bool {
        switch self {
        case .tag, .feed: true
        default: false
        }
    }
}
