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
        top?.storyLink?.target.flatMap { WebAddress(Site.origin + $0)?[parameter: "id"] }
    }

    /// Whether the item at the top of the page has been deleted.
    var isDeleted: Bool {
        let parts = ["comhead", "comment", "title", "titleline"].compactMap { top?.first(withClass: $0) }
        return parts.contains { Comment.State(marks: $0.ownText) == .deleted }
    }

    /// The options of the poll at the top of an item page, or `nil` if it is no poll.
    var poll: [PollOption]? {
        let options = topRows.dropFirst().compactMap { row -> PollOption? in
            guard let id = row["id"] else { return nil }
            return PollOption(
                id: id, text: (row.first(withClass: "comment") ?? row).text.singleLine, score: row.nextSibling?.points,
                upvoted: VoteLinks(of: id, in: row, row.nextSibling).isUpvoted)
        }
        return options.isEmpty ? nil : options
    }

    /// The story at the top of an item page, with its text.
    func threadStory() throws -> Item {
        guard let top, let first = topRows.first else { throw AggError.unknownMarkup("the page has no story") }
        var item = try story(in: first)
        item.body = .html((top.first(withClass: "toptext") ?? unmarkedText(after: first))?.innerHTML())
        return item
    }

    func commentRows() throws -> [CommentRow] {
        try rows.filter { $0.hasClass("comtr") }.map { row in
            guard let depth = row.depth else { throw AggError.unknownMarkup("a comment lacks its usual parts") }
            return CommentRow(comment: try comment(in: row), depth: depth)
        }
    }

    /// The comments of a list, each as an item. In a user's comments, the rows that are indented are only counted.
    func listedComments() throws -> [Item] {
        var items: [Item] = []
        for row in try listingRows() {
            guard (row.depth ?? 0) == 0 else {
                if let last = items.indices.last { items[last].comments? += 1 }
                continue
            }
            var item = Item(try comment(in: row))
            item.comments = row.hasClass("comtr") ? 0 : nil
            item.context = row.storyLink.map { ReplyContext(story: ($0["title"] ?? $0.text).singleLine) }
            items.append(item)
        }
        return items
    }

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

    /// The item's own row, and then those of a poll's options.
    private var topRows: [Element] { top?.all("tr").filter { $0.hasClass("athing") } ?? [] }

    private func comment(in row: Element) throws -> Comment {
        guard let id = row["id"], let heading = row.first(withClass: "comhead"),
            let content = row.first(withClass: "comment")
        else { throw AggError.unknownMarkup("a comment lacks its usual parts") }
        let text = content.first(withClass: "commtext")
        let state = Comment.State(marks: heading.ownText + (text == nil ? content.ownText : ""))
        if text == nil, state == .live, content.ownText.nonBlank == nil {
            throw AggError.unknownMarkup("a comment has no text")
        }
        let votes = VoteLinks(of: id, in: row)
        var permissions: Permissions = votes.offersDownvote ? .downvote : []
        if heading.actionLink("edit", for: id) != nil { permissions.insert(.edit) }
        if heading.actionLink("delete-confirm", for: id) != nil { permissions.insert(.delete) }
        return Comment(
            id: id, author: heading.author, published: heading.postingTime,
            body: state == .live || text != nil ? .html(content.innerHTML { $0.hasClass("reply") }) : nil,
            state: state, upvoted: votes.isUpvoted, isCollapsed: row.hasClass("coll"),
            url: Site.url(ofItem: id), score: heading.points, isFaded: state == .live && text?.isGrey == true,
            downvoted: votes.isDownvoted, permissions: permissions)
    }

    /// The story's text in older markup, where it has no class: the first plain cell below the story's details.
    private func unmarkedText(after row: Element) -> Element? {
        sequence(first: row, next: \.nextSibling).dropFirst().lazy.compactMap(\.children.last).first { cell in
            let isPlain = cell.first("form") == nil && cell.first("table") == nil
            return isPlain && !cell.hasClass("subtext") && !cell.isBlank
        }
    }
}
