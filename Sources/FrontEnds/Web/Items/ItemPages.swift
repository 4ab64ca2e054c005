import Actions
import AggKit
import HTTPServer
import Host
import Hypertext
import Model
import Support

/// A story's text, article and threads.
struct ItemPages: Handlers {
    static let routes = [
        get("item/*", item),
        get("item", threadByNumber),
        get("page/*/*", linkedPage),
        post("item/*/opened", noteOpened),
        post("playback", notePlayback),
    ]

    let context: RequestContext

    private var requestedSide: StoryRequest.Side {
        if let key = context["thread"] { return .thread(ItemKey(key)) }
        return switch context["side"] {
        case "text": .text
        case "article": .article
        case "preview": .preview
        default: .best
        }
    }

    private func item() async throws -> RouteResult { try await show(.item(context.target()), side: requestedSide) }

    /// Serves `/item?id=8863` as Hacker News does, so that changing the host in such a link opens it here.
    private func threadByNumber() async throws -> RouteResult {
        let target = try await host.itemResolver.target("agg://item?" + WebAddress.query([("id", context["id"] ?? "")]))
        return try await show(.item(target), side: .thread(target.key))
    }

    private func linkedPage() async throws -> RouteResult {
        let link = try context.links.pageLink(at: context.request.target.segments)
        do {
            return try await show(.link(link), side: .best)
        } catch let error as AggError {
            return Sheet("That cannot be read here", in: context).screen {
                Notice(error).banner
                Href(external: link).map { Button("Open the page", icon: .external, style: .primary).link(to: $0) }
            }
        }
    }

    /// Records that an item was opened. The page posts this, since a GET, which any site can cause, must mark nothing.
    private func noteOpened() async throws -> RouteResult {
        let story = try await host.itemLoader.item(context.target())
        try await host.history.noteOpened(story)
        if let key = context["thread"], let discussed = try await host.itemResolver.target(ItemKey(key)).stored {
            // The thread on show may be that of another copy of the story.
            if discussed.key != story.key { try await host.history.noteOpened(discussed) }
            try await host.threads.noteOpened(discussed.key)
        }
        return .done(PageUpdate())
    }

    private func notePlayback() async throws -> RouteResult {
        guard let seconds = context["seconds"].flatMap({ UInt32($0) }) else {
            throw AggError.incompleteForm(lacking: "position")
        }
        try await host.playback.remember(Int(seconds), in: context.required("file"))
        return .done(PageUpdate())
    }

    private func show(_ subject: StoryRequest.Subject, side: StoryRequest.Side) async throws -> RouteResult {
        var request = StoryRequest(subject, side: side)
        request.wantsFreshThread = context["fresh"] != nil
        var loader = StoryPageLoader(host: host, settings: context.settings)
        loader.defersMissingThread = context.isFromScript && side == .best
        let page = try await loader.page(for: request)
        let html = ItemPane(page: page, context: context).html
        return .screen(
            PaneContent(pane: .detail, title: page.model.story.heading, html: html, place: context.place ?? .timeline))
    }
}
