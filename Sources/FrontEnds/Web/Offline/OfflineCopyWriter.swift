import Actions
import Host
import Hypertext
import Markup
import Model

/// An item's row and panes, as a browser keeps them. Its counterpart is `Copy` in copy-store.js.
struct OfflineCopy: Encodable {
    struct Pane: Encodable {
        /// The parameter that asks for this side of the item, such as `side=article`.
        let side: String
        let html: String
        /// Whether the server would show the same with a connection. It would fetch a thread again, for example.
        let isFinal: Bool
        /// The further parts of a long thread, by their addresses.
        let parts: [String: String]
    }

    let ref: String
    let version = ScriptHeaders.version
    let row: String
    /// The first is the side that the item opens on.
    let panes: [Pane]
}

/// Writes the copies of items from what the library holds. It asks no site, and marks nothing.
struct OfflineCopyWriter {
    let context: RequestContext

    func copies(of items: [StoredItem]) async throws -> [OfflineCopy] {
        let rows = RowMarkup(place: .timeline, context: context)
        let openings = try await context.host.timeline.openingWords(of: items)
        var copies: [OfflineCopy] = []
        for item in items {
            guard let ref = item.ref else { continue }
            let row = rows.row(item, excerpt: nil, opening: openings[item.key])
            copies.append(OfflineCopy(ref: ref.description, row: row.text, panes: try await panes(of: item)))
        }
        return copies
    }

    private func panes(of item: StoredItem) async throws -> [OfflineCopy.Pane] {
        let best = try await page(of: item, side: .best)
        var pages = [best]
        for side in best.model.sides where side != best.model.side || best.model.failure != nil {
            pages.append(try await page(of: item, side: StoryRequest.Side(side)))
        }
        var stored = pages.filter { $0.model.failure == nil }
        // Without its article, a link opens on its thread rather than on an empty text.
        if best.model.failure != nil { stored = stored.filter(\.hasContent) + stored.filter { !$0.hasContent } }
        // Of a bare link there is still the heading, with the buttons to save it for later.
        guard !stored.isEmpty else { return [pane(try await page(of: item, side: .text), isFinal: false)] }
        return stored.map { page in
            let isAsWanted = best.model.failure == nil && page.model.notices.isEmpty
            return pane(page, isFinal: isAsWanted && page.model.thread == nil)
        }
    }

    private func page(of item: StoredItem, side: StoryRequest.Side) async throws -> StoryPage {
        let loader = StoryPageLoader(host: context.host, settings: context.settings)
        return try await loader.storedPage(for: StoryRequest(.item(ItemTarget(item)), side: side))
    }

    private func pane(_ page: StoryPage, isFinal: Bool) -> OfflineCopy.Pane {
        let side =
            switch page.model.side {
            case .text: "side=text"
            case .article: "side=article"
            case .thread(let key): "thread=\(key)"
            }
        let html = ItemPane(page: page, context: context).html
        return OfflineCopy.Pane(side: side, html: html.text, isFinal: isFinal, parts: parts(of: page.model))
    }

    private func parts(of model: StoryModel) -> [String: String] {
        guard let thread = model.thread else { return [:] }
        let addresses = context.links.addresses(inTextOf: model.story, beside: nil)
        let markup = CommentMarkup(
            thread: thread, capabilities: model.capabilities, addresses: addresses, context: context)
        return Dictionary(CommentTreeMarkup(markup).linkedParts.map { ($0.address.text, $0.html.text) }) { first, _ in
            first
        }
    }
}

extension StoryPage {
    fileprivate var hasContent: Bool { !model.text.blocks.isEmpty || model.thread != nil }
}
