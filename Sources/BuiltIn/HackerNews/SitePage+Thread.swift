import AggKit
import Parsing
import Support

extension SitePage {
    /// A comment as its row gives it, before its parent is known.
    struct CommentRow {
        var comment: Comment
        let depth: Int
    }

    /// The id of the story that this page's comment belongs to, or `nil` if the page is a story's own.
    var owningStory: String? {
        let link = (top?.first(withClass: "onstory") ?? top?.first(withClass: "storyon"))?.first("a")?.target
        return link.flatMap { WebAddress(Site.origin + $0)?[parameter: "id"] }
    }

    /// The story at the top of an item page, with its text and any poll options as its body.
    func threadStory() throws -> Item {
        let rows = top?.all("tr").filter { $0.hasClass("athing") } ?? []
        guard let top, let first = rows.first else { throw AggError.unknownMarkup("the page has no story") }
        var item = try story(in: first)
        let options = rows.dropFirst().map { option in
            let words = (option.first(withClass: "comment") ?? option).text
            return PollOption(id: option["id"] ?? "", text: words, score: option.nextSibling?.points)
        }
        let text = (top.first(withClass: "toptext") ?? unmarkedText(after: first))?.innerHTML()
        item.body = .story(text, options: options)
        return item
    }

    func commentRows() throws -> [CommentRow] {
        try rows.filter { $0.hasClass("comtr") }.map { row in
            guard let indent = row.first(withClass: "ind"),
                let depth = indent["indent"].flatMap({ Int($0) })
                    ?? indent.first("img")?["width"].flatMap({ Int($0) }).map({ $0 / 40 })
            else { throw AggError.unknownMarkup("a comment lacks its usual parts") }
            return CommentRow(comment: try comment(in: row), depth: depth)
        }
    }

    /// The comments of a flat list, such as a user's favourites, each as an item.
    func listedComments() throws -> [Item] { try listingRows().map { Item(try comment(in: $0)) } }

    /// Gives each comment its parent: the nearest earlier row that is less deep.
    static func linking(_ rows: [CommentRow]) -> [Comment] {
        var ancestors: [CommentRow] = []
        return rows.map { row in
            while let last = ancestors.last, last.depth >= row.depth { ancestors.removeLast() }
            var comment = row.comment
            comment.parent = ancestors.last?.comment.id
            ancestors.append(row)
            return comment
        }
    }

    private var top: Element? { root.first("table") { $0.hasClass("fatitem") } }

    private func comment(in row: Element) throws -> Comment {
        guard let id = row["id"], let heading = row.first(withClass: "comhead"),
            let content = row.first(withClass: "comment")
        else { throw AggError.unknownMarkup("a comment lacks its usual parts") }
        let text = content.first(withClass: "commtext")
        let state = Comment.State(marks: heading.ownText + (text == nil ? content.ownText : ""))
        if text == nil, state == .live, content.ownText.nonBlank == nil {
            throw AggError.unknownMarkup("a comment has no text")
        }
        return Comment(
            id: id, author: heading.author, published: heading.postingTime,
            body: state == .live || text != nil ? .html(content.innerHTML { $0.hasClass("reply") }) : nil,
            state: state, upvoted: VoteLinks(of: id, in: row).isUpvoted, isCollapsed: row.hasClass("coll"),
            url: Site.url(ofItem: id), isFaded: state == .live && text?.isGrey == true)
    }

    /// The story's text in older markup, where it has no class: the first plain cell below the story's details.
    private func unmarkedText(after row: Element) -> Element? {
        sequence(first: row, next: \.nextSibling).dropFirst().lazy.compactMap(\.children.last).first { cell in
            let isPlain = cell.first("form") == nil && cell.first("table") == nil
            return isPlain && !cell.hasClass("subtext") && !cell.isBlank
        }
    }
}
