import Actions
import AggKit
import HTTPServer
import Host
import Hypertext
import Model

/// The routes that the script polls to show changes made elsewhere. live.js reads the answers.
struct LiveUpdates: Handlers {
    private struct News: Encodable {
        let topics: [String]
        let token: String
        let look: Appearance
    }

    private struct States: Encodable {
        /// Whether each toggle is on, by the address that it posts to.
        let toggles: [String: Bool]
        /// How many stories the list has gained.
        let fresh: Int
        let rules: String
        /// How many of the list's rows are unread, if it is a list that is counted.
        let unread: Int?
    }

    /// Asking for marks changes nothing. It is a POST because a long list's refs would not fit in an address.
    static let routes = [get("changes", changes), post("marks", marks)]

    private static let mostFresh = 100

    let context: RequestContext

    private func changes() async throws -> RouteResult {
        let (topics, token) = await context.reader.changes.changes(since: context["since"] ?? "")
        var look = Appearance(host.settings.current)
        // The browser may have chosen another text size while this request waited.
        look.size = nil
        let news = News(topics: topics.map(\.rawValue), token: token, look: look)
        return .response(try ServerResponse(json: news))
    }

    private func marks() async throws -> RouteResult {
        let stories = try await host.timeline.items(at: context.refs("refs"))
        let uiState = try await context.uiState()
        var toggles = try await threadToggles()
        for story in stories {
            for action in ItemAction.allCases { toggles[Href(item: story, action.rawValue).text] = story[action] }
        }
        let states = States(
            toggles: toggles, fresh: try await freshCount(beyond: stories, as: uiState),
            rules: ListPageLoader.version(as: uiState, in: try await host.changes.state()),
            unread: try await unreadCount(as: uiState))
        return .response(try ServerResponse(json: states))
    }

    private func threadToggles() async throws -> [String: Bool] {
        guard let key = context["thread"]?.nonBlank,
            let thread = try await host.threads.keptThread(ItemTarget(key: ItemKey(key)))
        else { return [:] }
        var toggles: [String: Bool] = [:]
        for action in ItemAction.allCases {
            toggles[Href(item: thread.story, action.rawValue).text] = thread.story[action]
            guard action.appliesToComments else { continue }
            // A huge thread would make a huge answer, so the script takes the comments that are left out as off.
            for entry in thread.entries where entry[action] {
                toggles[Href(item: entry.key, action.rawValue).text] = true
            }
        }
        for option in thread.poll ?? [] {
            toggles[Href(item: thread.key(of: option), ItemAction.vote.rawValue).text] = option.upvoted
        }
        return toggles
    }

    private func unreadCount(as uiState: UIState) async throws -> Int? {
        guard let place = context.place, place.isOfNews else { return nil }
        return try await context.reader.counts.current(order: uiState.order).row(for: place)?.unread
    }

    private func freshCount(beyond shown: [StoredItem], as uiState: UIState) async throws -> Int {
        guard let place = context.place, !place.isSearch, let last = context.refs("through").first,
            var selection = try await ListLoader(host: host).selection(
                for: ListRequest(place, as: uiState, limit: Self.mostFresh))
        else { return 0 }
        // Oldest first, what has arrived is at the far end.
        if selection.order == .old { selection.order = .new }
        let top = try await host.timeline.page(of: selection).items
        // A story on the page may since have come to be listed under another of its copies.
        let known = Set(shown.flatMap { [$0.key] + $0.also.map(\.key) })
        // What is saved or opened joins its list at the top, however old it is.
        guard place.isOfNews else { return top.prefix { !known.contains($0.key) }.count }
        return top.count { ($0.ref?.id ?? 0) > last.id && !known.contains($0.key) }
    }
}
