import AggKit
import Parsing
import Support

extension SitePage {
    /// The stories of a listing, in order.
    func stories() throws -> [Item] { try listingRows().map(story(in:)) }

    func listingRows() throws -> [Element] {
        let rows = rows
        // A listing may be empty. But links to items without any known row mean that the markup has changed.
        if rows.isEmpty, root.first("a", where: { $0["href"]?.contains("item?id=") == true }) != nil {
            throw AggError.unknownMarkup("no story rows were found")
        }
        return rows
    }

    /// The story in `row`, whose details are in the row after it.
    func story(in row: Element) throws -> Item {
        let titleLink =
            row.first(withClass: "titleline")?.first("a")
            ?? row.first("a") { $0.hasClass("storylink") || $0.hasClass("titlelink") }
        let state = Comment.State(marks: (row.first(withClass: "titleline") ?? titleLink?.parent)?.ownText ?? "")
        // A mark may stand in place of the title.
        guard let id = row["id"], titleLink != nil || state != .live else {
            throw AggError.unknownMarkup("a story has no title")
        }
        let following = sequence(first: row, next: \.nextSibling).dropFirst().prefix { !$0.hasClass("athing") }
        guard let details = following.lazy.compactMap({ $0.first(withClass: "subtext") }).first else {
            throw AggError.unknownMarkup("a story has no details")
        }
        let page = Site.url(ofItem: id)
        let url = titleLink.map { WebAddress.resolve($0["href"] ?? page, against: Site.origin) }
        return Item(
            id: id, title: titleLink?.text.singleLine, url: url, discussionURL: page,
            author: details.author, published: details.postingTime, score: details.points,
            comments: commentCount(in: details), upvoted: VoteLinks(of: id, in: row, details).isUpvoted, state: state)
    }

    private func commentCount(in details: Element) -> Int? {
        details.all("a").lazy.filter { $0.target?.hasPrefix("item?id=") == true }.compactMap { link in
            let label = link.text.singleLine
            if label == "discuss" { return 0 }
            return label.contains("comment") ? label.leadingNumber : nil
        }.first
    }
}
