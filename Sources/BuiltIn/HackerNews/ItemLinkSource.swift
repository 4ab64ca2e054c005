import AggKit

/// Links to one story or comment, however they are pasted.
///
/// Any web page can contain such a link, so only two numbers are read from it: the item and the comment to show.
struct ItemLinkSource: LinkSource {
    let descriptor = SourceDescriptor(
        name: "hn", title: "Hacker News item links",
        patterns: SiteAddress.itemPaths.map { "\(Site.host)/\($0)*" } + ["agg:*"], feedPrefix: "hn:item/",
        scopesItemsByFeed: false)

    func item(at link: String, in context: SourceContext) throws -> ItemLink? {
        let isOwnScheme = link.lowercased().hasPrefix("agg:")
        let text = isOwnScheme ? Site.origin + link.dropFirst(4).drop { $0 == "/" } : link
        guard let address = WebAddress(pasted: text), case .item(let id)? = SiteAddress(address) else {
            guard isOwnScheme else { return nil }
            throw AggError(.misuse, "That is not a link to an item.", remedy: "Links look like agg://item?id=8863.")
        }
        let focus = address.fragment.flatMap { !$0.isEmpty && $0.utf8.allSatisfy(\.isDigit) ? $0 : nil }
        let page = Site.url(ofItem: try Site.validated(id))
        return ItemLink(id: id, focus: focus, url: page + (focus.map { "#" + $0 } ?? ""))
    }

    /// `hn:item/8863` is a feed of that one story.
    func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        let story = try await HackerNewsSource().thread(ThreadRequest(id: request.feed), in: context).item
        return Page(title: story.title, site: Site.origin, items: [story])
    }
}
