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

    let visit: Visit

    private var host: Aggregator { visit.host }

    private var requestedSide: Reading.Side? {
        if let key = visit["thread"] { return .thread(ItemKey(key)) }
        return switch visit["side"] {
        case "text": .text
        case "article": .article
        default: nil
        }
    }

    private func item() async throws -> Answer { try await show(visit.target(), side: requestedSide) }

    /// The path of a thread on Hacker News, so that changing the host in such a link opens it here.
    private func threadByNumber() async throws -> Answer {
        let target = try await host.itemResolver.target("agg://item?" + WebAddress.query([("id", visit["id"] ?? "")]))
        return try await show(target, side: .thread(target.key))
    }

    private func linkedPage() async throws -> Answer {
        let link = try visit.links.pageLink(at: visit.request.target.segments)
        do {
            if let linked = try await host.itemResolver.threadTarget(linkedBy: link) {
                var target = try await host.itemResolver.target(linked.key)
                target.focus = linked.focus
                return try await show(target, side: .thread(target.key))
            }
            return try await show(ItemTarget(host.reading.itemOrPage(named: link)), side: .article)
        } catch let error as AggError {
            let screen = Sheet("That cannot be read here", in: visit).screen {
                Notice(error).banner
                Href(external: link).map { Button("Open the page", icon: .external, style: .primary).link(to: $0) }
            }
            return .screen(screen)
        }
    }

    /// Showing a story marks nothing, since anyone can link to it. The page says that it has been shown.
    private func noteOpened() async throws -> Answer {
        let story = try await host.reading.item(visit.target())
        try await host.history.noteOpened(story)
        guard let key = visit["thread"], let thread = try await host.threads.keptThread(ItemTarget(key: ItemKey(key)))
        else { return .done(Outcome()) }
        // A later copy may have comments that were not shown.
        if thread.version == visit["version"] { try await host.marks.noteShown(thread) }
        return .done(Outcome())
    }

    private func notePlayback() async throws -> Answer {
        guard let seconds = visit["seconds"].flatMap({ UInt32($0) }) else {
            throw AggError.incompleteForm(lacking: "position")
        }
        try await host.playback.remember(Int(seconds), in: visit.required("file"))
        return .done(Outcome())
    }

    private func show(_ target: ItemTarget, side: Reading.Side?) async throws -> Answer {
        let loader = ItemLoader(host: host, settings: visit.settings, wantsFreshThread: visit["fresh"] != nil)
        let reading = try await loader.reading(target, side: side)
        let html = ItemPane(reading: reading, visit: visit).html
        return .screen(Screen(pane: .detail, title: reading.story.heading, html: html, place: visit.place ?? .timeline))
    }
}

extension StoredThread {
    /// Tells this copy from one with other comments.
    var version: String {
        var hash = StableHash()
        for entry in entries { hash.combine(entry.key.description) }
        return hash.hex
    }
}
